-- Twins: eager arrays in plain Lua, with the interface of luacl's. A twin is a model of places in a
-- list of cells, which its views share. The module also stands in for `cl`.
local elements = require "spec.fuzz.elements"
local model = require "spec.support.model"

local need, kinds = elements.need, elements.kinds

local MAX_SIZE, MAX_AXES = 400000, 8
local narrowed = { float64 = "float32", complex128 = "complex64" }

--- `float` is the default float, and `fp64` says whether the device has doubles.
local twin = { float = "float64", fp64 = true }
local Twin = {}

function twin.is_array(value) return getmetatable(value) == Twin end

local function view(array, places, frozen)
  need(#places.shape <= MAX_AXES)
  return setmetatable({
    dtype = array.dtype, cells = array.cells, frozen = array.frozen or frozen or false,
    places = places, shape = places.shape, ndim = #places.shape, size = #places.values,
  }, Twin)
end

--- A twin that takes over a model of elements.
function twin.new(dtype, values)
  need(twin.fp64 or not narrowed[dtype])
  return view({ dtype = dtype, cells = values.values }, model.counting(values.shape))
end

--- A model of the elements, cast to `dtype` if that is given.
function twin.values(array, dtype)
  local cells, from = array.cells, array.dtype
  if (dtype or from) == from then return array.places:map(function(n) return cells[n] end) end
  need(kinds[from] ~= "complex" or kinds[dtype] == "complex" or dtype == "bool")
  return array.places:map(function(n) return elements.cast(cells[n], from, dtype) end)
end

function twin.astype(array, dtype) return twin.new(dtype, array:values(dtype)) end

function twin.copy(array) return array:astype(array.dtype) end

function twin.eval(...)
  for n = 1, select("#", ...) do need(twin.is_array((select(n, ...)))) end
end

function twin.free() end

function twin.item(array) return elements.to_lua(array:values().values[1], array.dtype) end

--- The number of elements in a shape, which must not be too many to model.
function twin.size_of(shape)
  local size = 1
  for _, length in ipairs(shape) do size = size * length end
  return need(size <= MAX_SIZE) or size
end

function twin.full(shape, number, dtype)
  local value = elements.from_lua(number, dtype)
  return twin.new(dtype, model.new(shape, function() return value end))
end

function twin.arange(count, dtype)
  local function element(n) return elements.from_lua(n - 1, dtype) end
  return twin.new(dtype, model.new({ count }, element))
end

-- Elementwise operations

local function spread(values, shape)
  local padded = {}
  need(#values.shape <= #shape and twin.size_of(shape))
  for axis = 1, #shape do padded[axis] = values.shape[axis - #shape + #values.shape] or 1 end
  values = values:reshape(padded)
  for axis, length in ipairs(shape) do
    need(padded[axis] == length or padded[axis] == 1)
    if padded[axis] ~= length then values = values:remap(axis, length, function() return 1 end) end
  end
  return values
end

local function common_shape(operands)
  local shape, ndim = {}, -1
  for _, operand in ipairs(operands) do
    if twin.is_array(operand) then ndim = math.max(ndim, operand.ndim) end
  end
  need(ndim >= 0)
  for axis = 1, ndim do
    shape[axis] = 1
    for _, operand in ipairs(operands) do
      local length = twin.is_array(operand) and operand.shape[axis - ndim + operand.ndim] or 1
      if length ~= 1 then shape[axis] = length end
    end
  end
  return shape
end

--- Numbers are weak. A device without doubles promotes to float32 instead.
function twin.common_dtype(operands)
  local dtype = "bool"
  for _, operand in ipairs(operands) do
    if twin.is_array(operand) then dtype = elements.promote(dtype, operand.dtype) end
  end
  dtype = not twin.fp64 and narrowed[dtype] or dtype
  for _, operand in ipairs(operands) do
    if math.type(operand) == "float" and not elements.is_inexact(dtype) then dtype = twin.float end
    if math.type(operand) == "integer" and dtype == "bool" then dtype = "int64" end
  end
  return dtype
end

local function conform(operand, dtype, shape)
  if twin.is_array(operand) then return spread(operand:values(dtype), shape) end
  local value = elements.from_lua(operand, dtype)
  return spread(model.new({}, function() return value end), shape)
end

local function apply(operation, a, b)
  local dtype, shape = twin.common_dtype { a, b }, common_shape { a, b }
  if operation.floats and not elements.is_inexact(dtype) then dtype = twin.float end
  local f = operation[kinds[dtype]]
  local results = { part = elements.parts[dtype], complex = elements.complex_of(dtype) }
  local result = results[operation.result] or operation.result or dtype
  need(f and b ~= false)
  -- NumPy compares signed integers with uint64 exactly, and not in the promoted type.
  need(result ~= "bool" or not twin.is_array(b) or not twin.is_array(a) or kinds[dtype] ~= "float"
    or kinds[a.dtype] == "float" or kinds[b.dtype] == "float")
  local fit = elements.fit[result]
  local each = b and function(x, y) return fit(f(x, y, dtype)) end
    or function(x) return fit(f(x, dtype)) end
  return twin.new(result, conform(a, dtype, shape):map(each, b and conform(b, dtype, shape)))
end

for name, operation in pairs(elements.operations) do
  twin[name] = function(a, b) return apply(operation, a, b) end
end
for event, name in pairs {
  add = "add", sub = "sub", mul = "mul", div = "div", idiv = "floor_div", mod = "mod",
  band = "bit_and", bor = "bit_or", bxor = "bit_xor", shl = "shift_left", shr = "shift_right",
} do
  Twin["__" .. event] = twin[name]
end
function Twin.__unm(array) return array:neg() end
function Twin.__bnot(array) return array:bit_not() end

function twin.where(condition, a, b)
  local dtype, shape = twin.common_dtype { a, b }, common_shape { condition, a, b }
  local function choose(holds, x, y) return holds == 1 and x or y end
  a, b = conform(a, dtype, shape), conform(b, dtype, shape)
  return twin.new(dtype, conform(condition, "bool", shape):map(choose, a, b))
end

-- It takes functions of integers that give integers.
function twin.fn(f)
  return function(a, b)
    local shape = common_shape { a, b }
    return twin.new("int64", conform(a, "int64", shape):map(f, b and conform(b, "int64", shape)))
  end
end

function twin.parallel_for(first, last, body)
  for n = first, last do body(n) end
end

-- Views

local function has_strides(places)
  local first, even = places.values[1], true
  local steps, stride = {}, 1
  for axis = #places.shape, 1, -1 do
    steps[axis] = first and (places.values[1 + stride] or first) - first
    stride = stride * places.shape[axis]
  end
  model.indexed(places.shape, function(index)
    local place = first
    for axis, step in ipairs(steps) do place = place + (index[axis] - 1) * step end
    even = even and places:at(index) == place
  end)
  return even
end

function twin.reshape(array, shape)
  need(twin.size_of(shape) == array.size)
  local places = array.places:reshape(shape)
  return has_strides(places) and view(array, places) or array:copy():reshape(shape)
end

function twin.flatten(array) return array:copy():reshape { array.size } end

function twin.transpose(array, axes) return view(array, array.places:transpose(axes)) end

function twin.flip(array, axis)
  local length = array.shape[axis]
  return view(array, array.places:remap(axis, length, function(p) return length + 1 - p end))
end

function twin.expand_dims(array, axis)
  local shape = { table.unpack(array.shape) }
  table.insert(shape, axis, 1)
  return array:reshape(shape)
end

function twin.broadcast_to(array, shape) return view(array, spread(array.places, shape), true) end

local function position(index, length)
  need(index ~= 0 and -length <= index and index <= length)
  return index < 0 and index + length + 1 or index
end

-- The places that a list of positions, which has a shape, names on an axis.
local function picked(places, axis, list, list_shape)
  local shape, length = { table.unpack(places.shape, 1, axis - 1) }, places.shape[axis]
  table.move(list_shape, 1, #list_shape, #shape + 1, shape)
  table.move(places.shape, axis + 1, #places.shape, #shape + 1, shape)
  need(length and twin.size_of(shape))
  for _, index in ipairs(list) do position(index, length) end
  return places:remap(axis, #list, function(p) return position(list[p], length) end):reshape(shape)
end

local function sliced(places, key)
  need(#key <= #places.shape)
  for axis = #key, 1, -1 do
    local entry, length, list = key[axis], places.shape[axis], {}
    if math.type(entry) then
      places = picked(places, axis, { entry }, {})
    elseif entry[1] then
      for p = position(entry[1], length), position(entry[2], length), entry[3] do
        list[#list + 1] = p
      end
      places = picked(places, axis, list, { #list })
    end
  end
  return places
end

local function masked(places, mask)
  local shape, list = { mask.size, table.unpack(places.shape, mask.ndim + 1) }, {}
  need(mask.ndim > 0)
  for axis, length in ipairs(mask.shape) do need(length == places.shape[axis]) end
  for n, value in ipairs(mask:values().values) do list[#list + 1] = value == 1 and n or nil end
  return picked(places:reshape(shape), 1, list, { #list })
end

local function positions_of(indices)
  need(kinds[indices.dtype] == "int" or kinds[indices.dtype] == "uint")
  local list = indices:values().values
  for _, index in ipairs(list) do need(index > 0 or kinds[indices.dtype] == "int") end
  return list, indices.shape
end

local function selected(array, key)
  if math.type(key) then return sliced(array.places, { key }) end
  if not twin.is_array(key) then return need(#key == array.ndim) or sliced(array.places, key) end
  if key.dtype == "bool" then return masked(array.places, key) end
  return picked(array.places, 1, positions_of(key))
end

function Twin.__len(array) return array.shape[1] end

function Twin.__index(array, key)
  if key == "T" then
    local axes = {}
    for axis = 1, array.ndim do axes[axis] = array.ndim + 1 - axis end
    return array:transpose(axes)
  end
  if type(key) == "string" then return twin[key] end
  local part = view(array, selected(array, key))
  if twin.is_array(key) then return part:copy() end
  if part.ndim == 0 then return part:item() end
  return part
end

-- Writes. One that gives up changes nothing.

local function write(array, changes)
  need(not array.frozen)
  for place, value in pairs(changes) do array.cells[place] = value end
end

local function assign(array, places, source)
  local values, changes = conform(source, array.dtype, places.shape).values, {}
  for n, place in ipairs(places.values) do
    need(changes[place] == nil or changes[place] == values[n])
    changes[place] = values[n]
  end
  write(array, changes)
end

function Twin.__newindex(array, key, source) assign(array, selected(array, key), source) end

function twin.assign(array, source) assign(array, array.places, source) end

function twin.scatter_add(array, indices, source)
  local places, dtype = picked(array.places, 1, positions_of(indices)), array.dtype
  local values, changes = conform(source, dtype, places.shape).values, {}
  local add, all = elements.operations.add[kinds[dtype]], array:values().values
  elements.need_exact_sum(table.move(values, 1, #values, #all + 1, all), dtype)
  for n, place in ipairs(places.values) do
    changes[place] = elements.fit[dtype](add(changes[place] or array.cells[place], values[n]))
  end
  write(array, changes)
end

-- Rearrangements

function twin.take(array, indices, axis)
  return view(array, picked(array.places, axis, positions_of(indices))):copy()
end

function twin.roll(array, shift, axis)
  if not axis then return array:flatten():roll(shift, 1):reshape(array.shape) end
  return twin.new(array.dtype, array:values():roll(shift, axis))
end

local borders = {
  constant = function(p) return p end,
  edge = function(p, length) return math.max(1, math.min(p, length)) end,
  wrap = function(p, length) return (p - 1) % length + 1 end,
  reflect = function(p, length)
    local phase = (p - 1) % math.max(2 * length - 2, 1)
    return math.min(phase, 2 * length - 2 - phase) + 1
  end,
}

function twin.pad(array, widths, options)
  local values, fill = array:values(), elements.from_lua(options.value or 0, array.dtype)
  for axis, length in ipairs(array.shape) do
    local before, after = table.unpack(widths[axis])
    need(length > 0 or options.mode == "constant")
    twin.size_of { #values.values // math.max(length, 1), before + length + after }
    values = values:remap(axis, before + length + after,
      function(p) return borders[options.mode](p - before, length) end, fill)
  end
  return twin.new(array.dtype, values)
end

function twin.tile(array, repeats)
  local values = array:values()
  twin.size_of { array.size, table.unpack(repeats) }
  for axis, length in ipairs(array.shape) do
    values = values:remap(axis, length * repeats[axis], function(p) return (p - 1) % length + 1 end)
  end
  return twin.new(array.dtype, values)
end

function twin.rep(array, count, axis)
  twin.size_of { array.size, count }
  local function source_of(p) return (p - 1) // count + 1 end
  return twin.new(array.dtype, array:values():remap(axis, array.shape[axis] * count, source_of))
end

function twin.concat(arrays, axis)
  local dtype, shape = twin.common_dtype(arrays), { table.unpack(arrays[1].shape) }
  local lengths, lists = {}, {}
  shape[axis] = 0
  for n, array in ipairs(arrays) do
    need(array.ndim == #shape)
    for other, length in ipairs(array.shape) do need(other == axis or length == shape[other]) end
    shape[axis], lists[n] = shape[axis] + array.shape[axis], array:values(dtype).values
    lengths[n] = twin.size_of { table.unpack(array.shape, axis) }
  end
  local joined = {}
  twin.size_of(shape)
  for row = 1, twin.size_of { table.unpack(shape, 1, axis - 1) } do
    for n, length in ipairs(lengths) do
      table.move(lists[n], (row - 1) * length + 1, row * length, #joined + 1, joined)
    end
  end
  return twin.new(dtype, model.new(shape, function(n) return joined[n] end))
end

function twin.stack(arrays, axis)
  local expanded = {}
  for n, array in ipairs(arrays) do expanded[n] = array:expand_dims(axis) end
  return twin.concat(expanded, axis)
end

return twin
