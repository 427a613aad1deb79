-- The reference: arrays in plain Lua, as a shape and a row-major list of values.
local cl = require "luacl"

local model = {}

local Model = {}
Model.__index = Model

function model.is_model(value) return getmetatable(value) == Model end

local function product(shape, first, last)
  local size = 1
  for axis = first, last do size = size * shape[axis] end
  return size
end

--- A model whose nth value is `value_at(n)`.
function model.new(shape, value_at)
  local values = {}
  for n = 1, product(shape, 1, #shape) do values[n] = value_at(n) end
  return setmetatable({ shape = shape, values = values }, Model)
end

--- A model whose value at each index, a list of positions, is `value_at(index)`.
function model.indexed(shape, value_at)
  local index = {}
  return model.new(shape, function(n)
    local rest = n - 1
    for axis = #shape, 1, -1 do index[axis], rest = rest % shape[axis] + 1, rest // shape[axis] end
    return value_at(index)
  end)
end

--- 1, 2, 3, ...
function model.counting(shape) return model.new(shape, function(n) return n end) end

--- Scrambled integers from `least` to `greatest`, the same on every run.
function model.noise(shape, least, greatest)
  local state = greatest
  return model.new(shape, function()
    state = state * 6364136223846793005 + 1442695040888963407
    return least + (state >> 33) % (greatest - least + 1)
  end)
end

--- The model of a luacl array, a nested table or a single value.
function model.of(value)
  if model.is_model(value) then return value end
  if cl.is_array(value) then
    return setmetatable({ shape = value.shape, values = value:reshape(-1):totable() }, Model)
  end
  local shape, level = {}, value
  while type(level) == "table" and getmetatable(level) ~= "luacl.complex" do
    shape[#shape + 1], level = #level, level[1]
  end
  return model.indexed(shape, function(index)
    local entry = value
    for _, position in ipairs(index) do entry = entry[position] end
    return entry
  end)
end

--- A stored luacl array with these values. Making it builds no kernel.
function Model:array(dtype) return cl.array(self.values, dtype):reshape(self.shape) end

function Model:at(index)
  local n = 0
  for axis, length in ipairs(self.shape) do n = n * length + index[axis] - 1 end
  return self.values[n + 1]
end

function Model:reshape(shape)
  return setmetatable({ shape = shape, values = self.values }, Model)
end

--- `f` of each value, and of the values at the same place in any other models.
function Model:map(f, second, third)
  local a, b, c = self.values, second and second.values or {}, third and third.values or {}
  return model.new(self.shape, function(n) return f(a[n], b[n], c[n]) end)
end

function Model:transpose(axes)
  local shape, source = {}, {}
  for n, axis in ipairs(axes) do shape[n] = self.shape[axis] end
  return model.indexed(shape, function(index)
    for n, axis in ipairs(axes) do source[axis] = index[n] end
    return self:at(source)
  end)
end

--- An axis remade with `length` positions, of which position p holds the old `source_of(p)`.
--- Where there is no such position, it holds `fill`.
function Model:remap(axis, length, source_of, fill)
  local shape, inner = { table.unpack(self.shape) }, product(self.shape, axis + 1, #self.shape)
  local old_length = shape[axis]
  shape[axis] = length
  return model.new(shape, function(n)
    local row, column = (n - 1) // inner, (n - 1) % inner + 1
    local source = source_of(row % length + 1)
    if source < 1 or source > old_length then return fill end
    return self.values[(row // length * old_length + source - 1) * inner + column]
  end)
end

function Model:roll(shift, axis)
  local length = self.shape[axis]
  return self:remap(axis, length, function(p) return (p - 1 - shift) % length + 1 end)
end

--- Calls `visit(line, first, stride)` for each line along an axis, in row-major order.
function Model:each_line(axis, visit)
  local length, inner = self.shape[axis], product(self.shape, axis + 1, #self.shape)
  local values = self.values
  for outer = 0, product(self.shape, 1, axis - 1) - 1 do
    for first = outer * length * inner + 1, outer * length * inner + inner do
      local line = {}
      for n = 1, length do line[n] = values[first + (n - 1) * inner] end
      visit(line, first, inner)
    end
  end
end

--- Each line along an axis replaced by the value `f(line)`.
function Model:reduce(axis, f)
  local shape, values = { table.unpack(self.shape) }, {}
  table.remove(shape, axis)
  self:each_line(axis, function(line) values[#values + 1] = f(line) end)
  return setmetatable({ shape = shape, values = values }, Model)
end

--- Each line along an axis replaced by the list `f(line)`, of the same length.
function Model:map_lines(axis, f)
  local result = self:map(function() return 0 end)
  self:each_line(axis, function(line, first, stride)
    for n, value in ipairs(f(line)) do result.values[first + (n - 1) * stride] = value end
  end)
  return result
end

--- The running fold along an axis. `options` may have `exclusive` and `reverse`.
function Model:scan(axis, combine, identity, options)
  options = options or {}
  return self:map_lines(axis, function(line)
    local total, first, last, step = identity, 1, #line, 1
    if options.reverse then first, last, step = #line, 1, -1 end
    for n = first, last, step do
      local before = total
      total = combine(total, line[n])
      line[n] = options.exclusive and before or total
    end
    return line
  end)
end

return model
