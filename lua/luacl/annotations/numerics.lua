---@meta
-- Fourier transforms, matrix products, convolution and interpolation.

---@alias luacl.FftNorm
---| "backward" The inverse is divided by the number of points. The default.
---| "ortho" Both directions are divided by its square root.
---| "forward" The forward transform is divided by it.

---@class luacl.FftOptions
---@field axis? integer The axis to transform; the last by default.
---@field n? integer The signal's length, to which the input is cut or padded with zeros.
---@field norm? luacl.FftNorm

---@class luacl.FftnOptions
---@field axis? integer|integer[] The axes to transform; all of them by default.
---@field n? integer|integer[] The signal's length on each of them, or else on the last axes.
---@field norm? luacl.FftNorm

---@class luacl.ConvolveOptions
---@field mode? "full"|"same"|"valid" Which results to give; all that overlap by default.
---@field border? "constant"|"edge"|"wrap"|"reflect" What lies past the ends; zeros by default.
---@field method? "auto"|"direct"|"fft" By default, transforms serve for large kernels of floats.

---@class luacl.InterpOptions
---@field left? number|luacl.Complex The value before the first point; `fp[1]` by default.
---@field right? number|luacl.Complex The value after the last point; `fp[-1]` by default.

---@class luacl.Methods
local methods = {}

---@class luacl
local cl = {}

---The discrete Fourier transform along an axis of any length.
---@param a luacl.Operand
---@param options? integer|luacl.FftOptions
---@return luacl.Array
function methods.fft(a, options) end

---The inverse of `fft`.
---@param a luacl.Operand
---@param options? integer|luacl.FftOptions
---@return luacl.Array
function methods.ifft(a, options) end

---The `n // 2 + 1` frequencies from zero up in the `fft` of a real signal.
---@param a luacl.Operand
---@param options? integer|luacl.FftOptions
---@return luacl.Array
function methods.rfft(a, options) end

---The real signal whose `rfft` this is. An odd length must be given as `n`.
---@param a luacl.Operand
---@param options? integer|luacl.FftOptions
---@return luacl.Array
function methods.irfft(a, options) end

---`fft` along several axes.
---@param a luacl.Operand
---@param options? integer|luacl.FftnOptions
---@return luacl.Array
function methods.fftn(a, options) end

---The inverse of `fftn`.
---@param a luacl.Operand
---@param options? integer|luacl.FftnOptions
---@return luacl.Array
function methods.ifftn(a, options) end

---`rfft` along the last of several axes, and `fft` along the others.
---@param a luacl.Operand
---@param options? integer|luacl.FftnOptions
---@return luacl.Array
function methods.rfftn(a, options) end

---The inverse of `rfftn`.
---@param a luacl.Operand
---@param options? integer|luacl.FftnOptions
---@return luacl.Array
function methods.irfftn(a, options) end

---The frequency of each position in the `fft` of `n` samples.
---@param n integer
---@param spacing? number From one sample to the next; 1 by default.
---@return luacl.Array
function cl.fftfreq(n, spacing) end

---The frequency of each position in the `rfft` of `n` samples.
---@param n integer
---@param spacing? number From one sample to the next; 1 by default.
---@return luacl.Array
function cl.rfftfreq(n, spacing) end

---A spectrum with frequency zero moved to the middle.
---@param a luacl.Operand
---@param axis? integer|{axis: integer} Every axis by default.
---@return luacl.Array
function methods.fftshift(a, axis) end

---Undoes `fftshift`.
---@param a luacl.Operand
---@param axis? integer|{axis: integer} Every axis by default.
---@return luacl.Array
function methods.ifftshift(a, axis) end

---The matrix product over the last two axes; the others broadcast. Two vectors give a number.
---@param a luacl.Operand
---@param b luacl.Operand
---@return luacl.Array
function methods.matmul(a, b) end

---The convolution with a kernel that has as many axes.
---@param a luacl.Operand
---@param kernel luacl.Operand
---@param options? luacl.ConvolveOptions
---@return luacl.Array
function methods.convolve(a, kernel, options) end

---The value at each `x` of the straight lines through some points. A number gives a number.
---@param x luacl.Operand
---@param xp luacl.Operand Where the points are, ascending.
---@param fp luacl.Operand Their values.
---@param options? luacl.InterpOptions
---@return luacl.Array
---@overload fun(x: number, xp: luacl.Operand, fp: luacl.Operand, options?: table): number
function methods.interp(x, xp, fp, options) end

---With new lengths for the first axes, interpolated linearly, and in the same type.
---@param a luacl.Operand
---@param shape integer|integer[]
---@return luacl.Array
function methods.resize(a, shape) end
