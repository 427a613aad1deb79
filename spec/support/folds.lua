-- Each reduction as a function of a list, and each scan as an operation and its identity.
local folds = {}

local function fold(line, combine, total)
  for _, value in ipairs(line) do total = combine(total, value) end
  return total
end

local function add(a, b) return a + b end
local function multiply(a, b) return a * b end
local function minimum(a, b) return (a < b or a ~= a) and a or b end
local function maximum(a, b) return (a > b or a ~= a) and a or b end

local function position(line, wanted)
  for n, value in ipairs(line) do
    if value == wanted or value ~= value then return n end
  end
end

local function without_nan(reduce)
  return function(line)
    local numbers = {}
    for _, value in ipairs(line) do
      if value == value then numbers[#numbers + 1] = value end
    end
    return reduce(numbers)
  end
end

local reductions = {}
folds.reductions = reductions

function reductions.sum(line) return fold(line, add, 0) end
function reductions.prod(line) return fold(line, multiply, 1) end
function reductions.min(line) return fold(line, minimum, line[1] or 0 / 0) end
function reductions.max(line) return fold(line, maximum, line[1] or 0 / 0) end
function reductions.argmin(line) return position(line, reductions.min(line)) end
function reductions.argmax(line) return position(line, reductions.max(line)) end
function reductions.mean(line) return reductions.sum(line) / #line end
function reductions.std(line) return math.sqrt(reductions.var(line)) end
function reductions.any(line) return reductions.count_nonzero(line) > 0 end
function reductions.all(line) return reductions.count_nonzero(line) == #line end

function reductions.var(line)
  local mean = reductions.mean(line)
  return fold(line, function(total, value) return total + (value - mean) ^ 2 end, 0) / #line
end

function reductions.norm(line)
  return math.sqrt(fold(line, function(total, value) return total + value ^ 2 end, 0))
end

function reductions.count_nonzero(line)
  return fold(line, function(total, value) return value == 0 and total or total + 1 end, 0)
end

for _, name in ipairs { "sum", "mean", "min", "max" } do
  reductions["nan" .. name] = without_nan(reductions[name])
end

folds.scans = {
  cumsum = { add, 0 },
  cumprod = { multiply, 1 },
  cummin = { minimum, math.huge },
  cummax = { maximum, -math.huge },
}

--- Cases for `check.together`: the named reductions of `array`, whose model is `values`.
function folds.reduction_cases(names, array, values, axis)
  local cases = {}
  for n, name in ipairs(names) do
    local expected = values:reduce(axis, reductions[name])
    cases[n] = { array[name](array, axis), expected, name = name .. " on axis " .. axis }
  end
  return cases
end

--- The same for one scan. `options` has the axis.
function folds.scan_case(name, array, values, options)
  local combine, identity = table.unpack(folds.scans[name])
  local expected = values:scan(options.axis, combine, identity, options)
  return { array[name](array, options), expected, name = name .. " on axis " .. options.axis }
end

return folds
