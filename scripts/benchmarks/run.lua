-- Times the cases beside the peers that are installed. See scripts/bench.
local cl, cases = require "luacl", require "cases"
local folder = arg[0]:match "^(.*)/" or "."

local wanted, with_peers = {}, true
for _, word in ipairs(arg) do
  if word == "--no-peers" then with_peers = false else wanted[word] = true end
end
local function is_wanted(name) return wanted[name] or not next(wanted) end

local names, times = {}, {}
local function record(name, time) names[#names + 1], times[name] = name, time end

local function verify(case, inputs)
  local arguments = { table.unpack(inputs) }
  for _, result in ipairs { cl.eval(case.run(table.unpack(inputs))) } do
    arguments[#arguments + 1] = result
  end
  local got, want = case.check(table.unpack(arguments))
  assert(math.abs(got - want) <= 1e-3 * math.abs(want),
    ("%s gave %s, not %s"):format(case.name, got, want))
end

local function time_cases(side)
  local data = { side = side }
  for _, name in ipairs { "x", "y", "z" } do
    data[name] = cl.random.uniform(side * side, "float32"):eval()
  end
  for _, case in ipairs(cases) do
    if is_wanted(case.name) then
      local inputs = { case.inputs(data) }
      verify(case, inputs)
      record(case.name, 1e3 * cl.timeit(function() return case.run(table.unpack(inputs)) end))
    end
  end
end

local function time_small(name, f)
  if not is_wanted(name) then return end
  local a, b = cl.eval(cl.random.uniform(1024, "float32"), cl.random.uniform(1024, "float32"))
  record(name, 1e3 * cl.timeit(function() for _ = 1, 1000 do f(a, b) end end))
end

local function quoted(word) return "'" .. word:gsub("'", [['\'']]) .. "'" end

-- From starting a process to its first result, first with every cache empty.
local function time_start()
  if not is_wanted("start") then return end
  local caches = io.popen("mktemp -d"):read("l")
  local command = ("c=%s; LUACL_CACHE_DIR=$c CUDA_CACHE_PATH=$c POCL_CACHE_DIR=$c %s -e %s"):format(
    quoted(caches), quoted(arg[-1]),
    quoted "local x = cl.ones(1024, 'float32'); print((2 * x + cl.sin(x))[1] and cl.clock())")
  for _, name in ipairs { "start_cold", "start_warm" } do
    local start = cl.clock()
    local child <close> = io.popen(command)
    record(name, 1e3 * (child:read "n" - start))
  end
  os.execute("rm -r " .. quoted(caches))
end

-- Each peer prints lines of "peer case time", or nothing if it isn't installed.
local function fastest_peers(device, side)
  local fastest = {}
  local command = ("%s %s %d %s"):format(
    quoted(folder .. "/peers"), device.type == "gpu" and "gpu" or "cpu", side,
    table.concat(names, " "))
  for line in io.popen(command):lines() do
    local peer, name, time = line:match "^(%S+) (%S+) ([%d.]+)$"
    if time and (not fastest[name] or tonumber(time) < fastest[name].time) then
      fastest[name] = { peer = peer, time = tonumber(time) }
    end
  end
  return fastest
end

time_start() -- first, since some OpenCL loaders alter the environment that a child would get
local device = cl.device()
local side = device.type == "gpu" and 16384 or 4096
time_small("small_us", function(a, b) (2 * a + cl.sin(b)):eval() end)
time_small("small_dot_us", cl.dot)
time_cases(side)
collectgarbage()
cl.use(cl.context { device = device }) -- gives the memory back, for the peers
collectgarbage()

local fastest, log_sum, compared = with_peers and fastest_peers(device, side) or {}, 0, 0
print(("%s; %d float32; median ms, or us where named"):format(device.name, side * side))
for _, name in ipairs(names) do
  local best, comparison = fastest[name], ""
  if best then
    comparison = ("%10.3f %-14s %6.2fx"):format(best.time, best.peer, best.time / times[name])
    log_sum, compared = log_sum + math.log(best.time / times[name]), compared + 1
  end
  print(("%-16s%10.3f%s"):format(name, times[name], comparison))
end
if compared > 0 then print(("geometric mean: %.2fx"):format(math.exp(log_sum / compared))) end
