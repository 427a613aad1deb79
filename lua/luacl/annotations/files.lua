---@meta
-- Files, pictures, plots and help.

---@alias luacl.Columns table<string, any>
---@alias luacl.Colormap "viridis"|"magma"|"inferno"|"plasma"|"coolwarm"|"gray"

---@class luacl.LoadOptions
---@field mmap? boolean Leaves the elements of a .npy file there, to be read as they are needed.
---@field names? string[] The arrays to take from a .npz file; all by default.

---@class luacl.SaveOptions
---@field compress? boolean Whether a .npz file is deflated.

---@class luacl.ReadCsvOptions
---@field separator? string One character. " " stands for any run of spaces.
---@field decimal? "."|"," The decimal mark.
---@field header? boolean Whether the first row that is read has the names.
---@field skip? integer|integer[] How many lines to leave out at the top, or which lines.
---@field missing? string[] More words for a missing number, such as "-999".
---@field types? table<string, luacl.Dtype|"text"> The types of some columns, by name.
---@field encoding? string Such as "windows-1252" or "UTF-16"; UTF-8 by default.

---@class luacl.WriteCsvOptions
---@field separator? string One character; "," by default, or ";" with decimal commas.
---@field decimal? "."|"," The decimal mark.
---@field verbatim? boolean Puts no apostrophe before text that looks like a formula.

---@class luacl.ImageOptions
---@field colormap? luacl.Colormap The colours for an array with two axes.
---@field range? number[]|"fit" The darkest and brightest values, or "fit" for the data's.

---@class luacl.SeriesOptions
---@field style? "lines"|"points"|"histogram" How it is drawn; as lines by default.
---@field label? string Its name in the legend.
---@field bins? integer A histogram's bins; 50 by default.

---@class luacl.PlotOptions: luacl.SeriesOptions
---@field file? string A name that ends with .png or .svg. Without one, the plot is printed.
---@field title? string The text above the plot.
---@field xlabel? string The text under the x axis.
---@field ylabel? string The text beside the y axis.
---@field xlog? boolean Whether the x axis is logarithmic.
---@field ylog? boolean Whether the y axis is.
---@field xrange? number[] The least and greatest x to show.
---@field yrange? number[] The least and greatest y to show.
---@field width? integer In pixels, 800 by default; or in characters, 79.
---@field height? integer In pixels, 500 by default; or in lines, 24.

---@class luacl
local cl = {}

---Reads a NumPy .npy file. A name that ends with .npz gives a table of arrays, and their names.
---@param path string
---@param options? luacl.LoadOptions
---@return luacl.Array|luacl.Columns
---@return string[]? names
function cl.load(path, options) end

---Writes an array as a .npy file, or a table of arrays by name as a .npz file. A failure leaves any
---earlier file as it was.
---@param path string
---@param value luacl.Operand|luacl.Columns
---@param options? luacl.SaveOptions
function cl.save(path, value, options) end

---Reads a CSV file, and finds its separator, decimal mark and header. A column is an array or a
---list of strings, and a missing number is NaN.
---@param path string
---@param options? luacl.ReadCsvOptions
---@return luacl.Columns columns
---@return string[] names
function cl.read_csv(path, options) end

---Writes vectors and lists of strings as the columns of a CSV file: those in `names`, or else all
---in alphabetical order. Numbers read back exactly.
---@overload fun(path: string, columns: luacl.Columns, options: luacl.WriteCsvOptions)
---@param path string
---@param columns luacl.Columns
---@param names? string[]
---@param options? luacl.WriteCsvOptions
function cl.write_csv(path, columns, names, options) end

---Reads a PNG file as uint8 or uint16: height x width, with a third axis for colour or alpha.
---@param path string
---@return luacl.Array
function cl.read_image(path) end

---Writes a PNG file. Floats run from 0 to 1, uint16 to 65535, and other integers to 255.
---@param path string
---@param a luacl.Operand
---@param options? luacl.ImageOptions
function cl.write_image(path, a, options) end

---Draws lines, points or a histogram with gnuplot, to a PNG or SVG file or the terminal. In a list
---of series, each is `{y}` or `{x, y}`, with its own `style`, `label` and `bins`.
---@overload fun(y: luacl.Operand, options?: luacl.PlotOptions)
---@overload fun(series: table[], options?: luacl.PlotOptions)
---@param x luacl.Operand
---@param y luacl.Operand
---@param options? luacl.PlotOptions
function cl.plot(x, y, options) end

---Prints a function's entry, or lists the functions that mention a word, or else lists them all.
---@param topic? string|function
function cl.help(topic) end
