-- Finds a PNG picture's edges with a Gaussian blur and Sobel's filter, and draws them beside it.
--   luacl examples/edges.lua [OUTPUT.png [INPUT.png]]
local cl = require "luacl"

local output = arg[1] or "edges.png"

-- With no file: three overlapping discs of red, green and blue, with some noise.
local function make_discs()
  local y, x = cl.arange(320):reshape { -1, 1, 1 }, cl.arange(360):reshape { 1, -1, 1 }
  local inside = cl.hypot(x - { 180, 130, 230 }, y - { 115, 200, 200 }):lt(90)
  return (cl.where(inside, 220, 30) + 12 * cl.random.normal(inside.shape)):astype "uint8"
end

local image = arg[2] and cl.read_image(arg[2]) or make_discs()
local white = image.dtype == "uint16" and 65535 or 255
if image.ndim == 2 then image = image:expand_dims(3) end
local colours = image[{ {}, {}, { 1, image.shape[3] >= 3 and 3 or 1 } }]:astype "float32" / white

-- Each filter is a column times a row, and leaves the channels apart.
local function filter(picture, column, row)
  local kernel = (cl.reshape(column, { -1, 1, 1 }) * cl.reshape(row, { -1, 1 })):astype "float32"
  return picture:convolve(kernel, { mode = "same", border = "edge" })
end

local bell, average, difference = { 1, 4, 6, 4, 1 }, { 1, 2, 1 }, { 1, 0, -1 }
local smooth = filter(colours, bell, bell) / 256
local slope = cl.hypot(filter(smooth, average, difference), filter(smooth, difference, average))
local edges = slope / slope:max()

cl.write_image(output, cl.concat({ colours, edges }, 2))
print(("%.1f%% of the pixels are on an edge"):format(100 * edges:max(3):gt(0.5):mean()))
print("wrote " .. output)
