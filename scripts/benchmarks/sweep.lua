-- sum and cumsum over rows and columns of many lengths, as a share of the speed of a copy.
local cl = require "luacl"

local size = cl.device().type == "gpu" and 1 << 28 or 1 << 24
local x = cl.random.uniform(size, "float32"):eval()
local copy_speed = 2 * size / cl.timeit(function() return x:copy() end)
local lengths = {
  2, 3, 4, 7, 8, 9, 16, 17, 32, 33, 100, 255, 1000, 1025, 4096, 16385, 65536, 1000003,
  1 << 22, 1 << 24,
}

local function share(m, method, axis)
  local result = m[method](m, axis)
  local got = method == "sum" and result[-1] or result[-1][-1]
  local want = (axis == 1 and m.T or m)[-1]:astype "float64":sum()
  assert(math.abs(got - want) <= 1e-3 * want, ("%s gave %s, not %s"):format(method, got, want))
  local time = cl.timeit(function() return m[method](m, axis) end)
  return 100 * (m.size + result.size) / time / copy_speed
end

print(("%s; a copy moves %.0f GB/s"):format(cl.device().name, 4e-9 * copy_speed))
print("row length   sum(2)  sum(1)  cumsum(2) cumsum(1)")
for _, length in ipairs(lengths) do
  local m = x:slice(1, size // length * length):reshape { -1, length }
  print(("%10d %7.0f%% %6.0f%% %8.0f%% %8.0f%%"):format(length,
    share(m, "sum", 2), share(m, "sum", 1), share(m, "cumsum", 2), share(m, "cumsum", 1)))
end
