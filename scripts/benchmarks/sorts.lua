-- Sorts of 32-bit keys of many sizes and distributions, beside CUB where it can be built.
local cl = require "luacl"
local random = cl.random

local function bits(size) return random.integers(0, 0xffffffff, size, "uint32") end

-- cub.cu makes the same ones.
local distributions = {
  { "uniform", bits },
  { "normal", function(size) return random.normal(size, "float32") end },
  { "zipf", function(size) return ((1 - random.uniform(size)) ^ -2):astype "uint32" end },
  { "few", function(size) return bits(size) % 16 * 0x9e3779b1 end },
  { "sorted", function(size) return cl.arange(size, "uint32") * 7 end },
  { "reversed", function(size) return ~(cl.arange(size, "uint32") * 7) end },
  { "constant", function(size) return cl.full(size, 7, "uint32") end },
}

local on_gpu = cl.device().type == "gpu"
local sizes = { 1000, 100003, 1 << 20, 5000011, 1 << 24 }
if on_gpu then table.move({ 100000007, 1 << 28 }, 1, 2, #sizes + 1, sizes) end

local peer = {}
if on_gpu and arg[1] ~= "--no-peers" then
  local folder = arg[0]:match "^(.*)/" or "."
  for line in io.popen(("'%s/peers' sorts %s"):format(folder, table.concat(sizes, " "))):lines() do
    local name, time = line:match "^cub (%S+) ([%d.]+)$"
    if name then peer[name] = tonumber(time) end
  end
end

local function cell(name, make, size)
  local keys = make(size):eval()
  local sorted = keys:sort()
  assert(sorted:is_sorted() and sorted:gt(keys[1]):sum() == keys:gt(keys[1]):sum(), name)
  local time, other = 1e3 * cl.timeit(function() return keys:sort() end), peer[name .. size]
  return ("%8.3f %-6s"):format(time, other and ("%.2fx"):format(other / time) or "")
end

print(cl.device().name .. "; median ms, and how many times as fast as CUB")
io.write "      keys"
for _, distribution in ipairs(distributions) do io.write(("%8s       "):format(distribution[1])) end
for _, size in ipairs(sizes) do
  io.write(("\n%10d"):format(size))
  for _, each in ipairs(distributions) do io.write(cell(each[1], each[2], size)) end
end
print()
