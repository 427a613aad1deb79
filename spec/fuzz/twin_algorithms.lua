-- The twins' reductions, scans, sorts and selections. It returns the whole `twin` module.
local elements = require "spec.fuzz.elements"
local model = require "spec.support.model"
local twin = require "spec.fuzz.twin"
local types = require "spec.support.types"

local need, kinds = elements.need, elements.kinds

local function line_of(dtype, list)
  return twin.new(dtype, model.new({ #list }, function(n) return list[n] end))
end

-- Reductions and scans

-- The type, the operator and the identity of a fold.
local function monoid(name, dtype)
  local kind = kinds[dtype]
  if name == "add" or name == "mul" then
    dtype = ({ bool = "int64", int = "int64", uint = "uint64" })[kind] or dtype
  end
  need(name ~= "mul" or not elements.is_inexact(dtype))
  local f, fit = elements.operations[name][kinds[dtype]], elements.fit[dtype]
  need(f)
  local least, greatest = -math.huge, math.huge
  if kind == "bool" then least, greatest = 0, 1 end
  if kind == "int" or kind == "uint" then least, greatest = types.range(dtype) end
  local identity = ({ minimum = greatest, maximum = least })[name]
    or elements.from_lua(name == "mul" and 1 or 0, dtype)
  return dtype, function(a, b) return fit(f(a, b, dtype)) end, identity
end

-- Replaces each line along the axes that the options name by `f(line)`.
local function reduce(array, values, options, dtype, f)
  local reduced, order, shape, kept, length = {}, {}, {}, {}, 1
  for _, axis in ipairs(options and options.axis or {}) do reduced[axis] = true end
  for axis, extent in ipairs(array.shape) do
    if not (options and options.axis) then reduced[axis] = true end
    if not reduced[axis] then order[#order + 1], shape[#shape + 1] = axis, extent end
    kept[axis] = reduced[axis] and 1 or extent
  end
  for axis, extent in ipairs(array.shape) do
    if reduced[axis] then order[#order + 1], length = axis, length * extent end
  end
  local lines = values:transpose(order):reshape { twin.size_of(shape), length }
  if options and options.keepdims then shape = kept end
  local result = twin.new(dtype, lines:reduce(2, f):reshape(shape))
  return options and result or result:item()
end

for name, operation in pairs { sum = "add", prod = "mul", min = "minimum", max = "maximum" } do
  twin[name] = function(array, options)
    local dtype, combine, identity = monoid(operation, array.dtype)
    need(array.size > 0 or name == "sum" or name == "prod")
    return reduce(array, array:values(dtype), options, dtype, function(line)
      local total = identity
      if name == "sum" then elements.need_exact_sum(line, dtype) end
      for _, value in ipairs(line) do total = combine(total, value) end
      return total
    end)
  end

  twin["cum" .. name] = function(array, options)
    local dtype, combine, identity = monoid(operation, array.dtype)
    local axis = options.axis or 1
    local values = (options.axis and array or array:flatten()):values(dtype)
    if name == "sum" then
      values:each_line(axis, function(line) elements.need_exact_sum(line, dtype) end)
    end
    return twin.new(dtype, values:scan(axis, combine, identity, options))
  end
end

for name, descending in pairs { argmin = false, argmax = true } do
  twin[name] = function(array, options)
    local before = elements.before(array.dtype, descending)
    need(array.size > 0)
    return reduce(array, array:values(), options, "int64", function(line)
      local best = 1
      for n, value in ipairs(line) do
        if value ~= value then return n end
        if before(value, line[best]) then best = n end
      end
      return best
    end)
  end
end

function twin.count_nonzero(array, options) return array:astype "bool":sum(options) end

for name, wanted in pairs { any = 1, all = 0 } do
  twin[name] = function(array, options)
    return reduce(array, array:values "bool", options, "bool", function(line)
      for _, value in ipairs(line) do
        if value == wanted then return wanted end
      end
      return 1 - wanted
    end)
  end
end

local function mean(line, f)
  local total = 0
  for _, value in ipairs(line) do total = total + (f and f(value) or value) end
  return total / #line
end

-- These are right only to rounding, and take only moderate numbers.
for name, f in pairs {
  mean = mean,
  var = function(line)
    local centre = mean(line)
    return mean(line, function(value) return (value - centre) ^ 2 end)
  end,
  median = function(line)
    table.sort(line)
    return (line[(#line + 1) // 2] + line[#line // 2 + 1]) / 2
  end,
} do
  twin[name] = function(array, options)
    local values = array:values "float64"
    need(array.size > 0)
    for _, value in ipairs(values.values) do need(math.abs(value) <= 300) end
    return reduce(array, values, options, twin.common_dtype { array, 1.0 }, f)
  end
end

function twin.scan_by_key(keys, array, operation)
  local dtype, combine = monoid(operation == "add" and "add" or operation .. "imum", array.dtype)
  local runs = keys:values().values
  need(keys.ndim == 1 and #keys == #array and kinds[keys.dtype] ~= "complex")
  return twin.new(dtype, array:values(dtype):map_lines(1, function(line)
    if operation == "add" then elements.need_exact_sum(line, dtype) end
    for n = 2, #line do
      need(runs[n] == runs[n])
      if runs[n] == runs[n - 1] then line[n] = combine(line[n - 1], line[n]) end
    end
    return line
  end))
end

-- Order

local function stable_order(line, before)
  local order = model.counting({ #line }).values
  table.sort(order, function(a, b)
    if before(line[a], line[b]) then return true end
    return a < b and not before(line[b], line[a])
  end)
  return order
end

function twin.argsort(array, options)
  local before = elements.before(array.dtype, options.descending)
  return twin.new("int64",
    array:values():map_lines(options.axis, function(line) return stable_order(line, before) end))
end

function twin.take_along_axis(array, indices, axis)
  local values, positions, source = array:values(), indices:values(), {}
  need(table.concat(array.shape, " ") == table.concat(indices.shape, " "))
  return twin.new(array.dtype, model.indexed(array.shape, function(index)
    table.move(index, 1, #index, 1, source)[axis] = positions:at(index)
    return values:at(source)
  end))
end

function twin.sort_by_key(keys, array, options)
  local order = keys:argsort(options)
  return keys:take_along_axis(order, options.axis), array:take_along_axis(order, options.axis)
end

function twin.sort(array, options) return (array:sort_by_key(array, options)) end

function twin.topk(array, count, options)
  local first, axis = twin.arange(count, "int64") + 1, options.axis
  return array:sort(options):take(first, axis), array:argsort(options):take(first, axis)
end

function twin.searchsorted(sorted, array, options)
  local dtype = twin.common_dtype { sorted, array }
  local list, before = sorted:values(dtype).values, elements.before(dtype)
  need(sorted.dtype == array.dtype)
  return twin.new("int64", array:values(dtype):map(function(value)
    local low, high = 1, #list + 1
    while low < high do
      local middle = (low + high) // 2
      local beyond = before(list[middle], value)
      if options.side == "right" then beyond = not before(value, list[middle]) end
      if beyond then low = middle + 1 else high = middle end
    end
    return low
  end))
end

-- Selection and grouping

function twin.nonzero(array)
  return (twin.arange(array.size, "int64") + 1)[array:astype "bool":flatten()]
end

function twin.unique(array, options)
  local distinct, counts, before = {}, {}, elements.before(array.dtype)
  for _, value in ipairs(array:flatten():sort { axis = 1 }:values().values) do
    if #distinct == 0 or before(distinct[#distinct], value) then distinct[#distinct + 1] = value end
    counts[#distinct] = (counts[#distinct] or 0) + 1
  end
  return line_of(array.dtype, distinct), options.counts and line_of("int64", counts) or nil
end

function twin.bincount(array)
  local counts = {}
  need(array.ndim == 1 and (kinds[array.dtype] == "int" or kinds[array.dtype] == "uint"))
  for _, value in ipairs(array:values().values) do
    for slot = #counts + 1, need(value >= 1 and value < 1e5) or value do counts[slot] = 0 end
    counts[value] = counts[value] + 1
  end
  return line_of("int64", counts)
end

return twin
