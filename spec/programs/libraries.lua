-- Compares the GPU shape, with VkFFT and CLBlast, on the default device with the host device.
local cl = require "luacl"

local host = cl.context { device = "host" }
local locale = os.setlocale "C.UTF-8" or os.setlocale()

local function compare(name, f, ...)
  local inputs, copies = { ... }, {}
  for n, input in ipairs(inputs) do copies[n] = input:to(host) end
  local actual, expected = f(...):to(host), f(table.unpack(copies))
  assert((actual - expected):norm() <= 2e-6 * expected:norm(), name .. " is wrong")
  for n, input in ipairs(inputs) do
    assert(input:tobytes() == copies[n]:tobytes(), name .. " changed its input")
  end
end

local function noise(shape) return cl.random.normal(shape, "float32"):eval() end

local z = cl.complex(noise { 2, 20, 9 }, 1):eval()
compare("fft", function(a) return a:fft(2) end, z)
compare("irfft", cl.irfft, z)
compare("rfft", cl.rfft, noise { 3, 16 })
compare("matmul", function(a, b) return a:slice(2, 3):matmul(b:transpose { 1, 3, 2 }) end,
  noise { 3, 70, 90 }, noise { 2, 50, 90 })
compare("convolve", cl.convolve, noise { 90, 530 }, noise { 9, 11 })
assert(os.setlocale() == locale, "the locale changed")
