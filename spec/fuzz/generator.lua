-- Makes the random program that a seed stands for, as lines for spec/fuzz/trial.lua. Each line is
-- tried on twins as it is made, and kept if they can run it.
local elements = require "spec.fuzz.elements"
local trial = require "spec.fuzz.trial"
local twin = require "spec.fuzz.twin"

local random = math.random

local function pick(list) return list[random(#list)] end

local function one_of(words)
  local list = {}
  for word in words:gmatch "%S+" do list[#list + 1] = word end
  return pick(list)
end

local function chance(share) return random() < share end

local function listed(values) return "{" .. table.concat(values, ", ") .. "}" end

local function each(count, f)
  local values = {}
  for n = 1, count do values[n] = f(n) end
  return values
end

local function shuffled(list)
  for n = #list, 2, -1 do
    local other = random(n)
    list[n], list[other] = list[other], list[n]
  end
  return list
end

-- A program under construction has its `lines`, the twins' `globals`, the `names` of its arrays,
-- the set of those `unchecked`, and its favourite `dtypes` and `shape`.
local Program = {}
Program.__index = Program

-- Operands

-- Lengths about those of vectors, work-groups and tiles.
local lengths = {
  short = { 1, 2, 2, 3, 3, 4, 4, 5, 7, 8, 15, 16, 17 },
  middling = { 31, 32, 33, 48, 64, 65, 100, 128, 255, 256, 257 },
  long = { 1000, 1023, 1024, 1025, 2048, 4097, 8192, 16385, 33000, 65536, 70001, 140000 },
}

local function any_shape(largest)
  local shape, size = {}, 1
  for axis = 1, pick { 1, 1, 2, 2, 2, 2, 3, 3, 4, 5 } do
    local length = pick(lengths[axis < 3 and one_of "short middling long" or "short"])
    while size * length > largest do length = (length + 1) // pick { 2, 3, 16 } + (length < 16 and 0 or 1) end
    shape[axis] = chance(0.01) and 0 or math.max(length, 1)
    size = size * math.max(length, 1)
  end
  return shuffled(shape)
end

function Program:dtype() return chance(0.85) and pick(self.dtypes) or pick(elements.dtypes) end

function Program:source(shape, dtype)
  local text, roll = listed(shape), random(20)
  dtype = dtype or self:dtype()
  if roll == 1 then return ('cl.full(%s, %d, "%s")'):format(text, random(0, 1), dtype) end
  if roll == 2 then return ('drawn("%s", %s, %d)'):format(dtype, text, random(99)) end
  if roll == 3 then
    return ('cl.arange(%d, "int32"):reshape%s:astype "%s"'):format(twin.size_of(shape), text, dtype)
  end
  return ('data("%s", %s, %d, "%s")'):format(dtype, text, random(999), one_of "small small small few wild")
end

-- The name of an array, mostly a recent one, and its twin.
function Program:array(least_axes)
  local name = self.names[#self.names + 1 - math.min(random(#self.names), random(#self.names))]
  elements.need(self.globals[name].ndim >= (least_axes or 0))
  self.used[#self.used + 1] = name
  return name, self.globals[name]
end

local function fits(shape, into)
  for axis, length in ipairs(shape) do
    if length ~= 1 and length ~= into[#into - #shape + axis] then return false end
  end
  return #shape <= #into
end

-- Something that broadcasts to a shape or, if `exactly`, has it.
function Program:operand(shape, exactly)
  local size = twin.size_of(shape)
  if not exactly and chance(0.25) then return one_of "0 1 2 3 7 (-2) 0.5 (-1.25) 0.1" end
  for _, name in ipairs(chance(0.8) and shuffled { table.unpack(self.names) } or {}) do
    local array = self.globals[name]
    local same = listed(array.shape) == listed(shape)
    if same or array.size == size or not exactly and fits(array.shape, shape) then
      self.used[#self.used + 1] = name
      if not same and array.size == size then return ("%s:reshape%s"):format(name, listed(shape)) end
      if array.ndim == 0 or chance(0.6) then return name end
      return (one_of "%s:flip(%d) %s:roll(1,%d) %s:roll(-3,%d)"):format(name, random(array.ndim))
    end
  end
  local own = each(#shape, function(axis) return not exactly and chance(0.3) and 1 or shape[axis] end)
  return self:source { table.unpack(own, not exactly and chance(0.2) and 2 or 1) }
end

function Program:mask(shape)
  return ("%s:%s(%d)"):format(self:operand(shape, true), one_of "gt lt ne ge", random(0, 2))
end

-- Positions on an axis of this length. `distinct` ones suit a scatter.
function Program:indices(length, distinct)
  elements.need(length > 0)
  if distinct then
    return ("%s:argsort{axis = 1}[{{1, %d, %d}}]"):format(self:source { length }, random(length), random(2))
  end
  if chance(0.3) then return ('(%s:astype "int32" %% %d + 1)'):format(self:array(), length) end
  local shape = chance(0.5) and { length } or any_shape(60)
  return ('data("%s", %s, %d, %d)'):format(one_of "int64 int32 uint32 int16 uint8", listed(shape), random(999), length)
end

local function range(length)
  if length == 0 or chance(0.35) then return "{}" end
  if chance(0.2) then return random(length) end
  local first, last = random(math.min(length, 3)), length + 1 - random(math.min(length, 3))
  if chance(0.3) then first, last = random(length), random(length) end
  if chance(0.2) then first, last = last, first end
  return listed { first, last - length - 1, pick { 1, 1, 1, 2, 3 } * (first <= last and 1 or -1) }
end

local function key_for(array) return listed(each(array.ndim, function(axis) return range(array.shape[axis]) end)) end

local function axes_of(array)
  local axes = shuffled(each(array.ndim, function(axis) return axis end))
  return listed { table.unpack(axes, 1, chance(0.7) and 1 or random(#axes)) }
end

local function reshaped(array)
  local shape, size = {}, array.size
  for axis = 1, random(0, 2) do
    local length = pick { 2, 3, 4, 16, pick(array.shape) }
    shape[axis] = length > 0 and size % length == 0 and length or 1
    size = size // shape[axis]
  end
  table.insert(shape, random(#shape + 1), size)
  return listed(shape)
end

-- Expressions. Each is made from the program, and the name, twin and an axis of one array.

local function weighted(rows)
  local list = {}
  for _, row in ipairs(rows) do
    for _ = 1, row[1] do list[#list + 1] = row end
  end
  return list
end

local function ordering(axis) return ("{axis = %d, descending = %s}"):format(axis, chance(0.4)) end

local expressions = weighted {
  { 22, function(p, name, array)
    local sides = shuffled { name, p:operand(array.shape) }
    return ("%s %s %s"):format(sides[1], one_of "+ + + - - * * / // % & | ~ << >>", sides[2])
  end, any = true },
  { 6, function(p, name, array)
    local f = one_of "lt le gt ge eq ne minimum maximum minimum maximum complex"
    return ("%s:%s(%s)"):format(name, f, p:operand(array.shape))
  end, any = true },
  { 5, function(_, name)
    return one_of "-%s ~%s %s:abs() %s:floor() %s:abs():sqrt() %s:atan():sign() %s:isnan() \z
      %s:conj() %s:real() %s:imag() %s:copy()":format(name)
  end, any = true },
  { 4, function(p, name) return ('%s:astype "%s"'):format(name, p:dtype()) end, any = true },
  { 3, function(p, name, array)
    return ("cl.where(%s, %s, %s)"):format(p:mask(array.shape), name, p:operand(array.shape))
  end, any = true },
  { 2, function(p, name, array)
    return ("%s:expand_dims(%d) %s %s"):format(name, array.ndim + 1, one_of "+ - *", p:source { pick(lengths.short) })
  end, any = true },
  { 2, function(p) return p:source(chance(0.5) and p.shape or any_shape(p.largest)) end, any = true },

  { 9, function(_, name, array) return ("%s[%s]"):format(name, key_for(array)) end },
  { 2, function(_, name) return name .. ".T" end },
  { 2, function(_, name, array)
    return name .. ":transpose" .. listed(shuffled(each(array.ndim, function(axis) return axis end)))
  end },
  { 2, function(_, name, _, axis) return (one_of "%s:flip(%d) %s:expand_dims(%d)"):format(name, axis) end },
  { 4, function(_, name, array) return name .. ":reshape" .. reshaped(array) end },
  { 1, function(_, name, array) return name .. ":broadcast_to" .. listed { random(4), table.unpack(array.shape) } end },

  { 3, function(_, name, _, axis) return ("%s:roll(%d, %s)"):format(name, random(-20, 20), chance(0.8) and axis or nil) end },
  { 3, function(_, name, array)
    local widths = each(array.ndim, function() return listed { pick { 0, 0, 1, 5 }, pick { 0, 1, 2 } } end)
    local options = one_of 'mode="constant",value=1 mode="edge" mode="wrap" mode="reflect"'
    return ("%s:pad(%s, {%s})"):format(name, listed(widths), options)
  end },
  { 1, function(_, name, array) return name .. ":tile" .. listed(each(array.ndim, function() return random(2) end)) end },
  { 1, function(_, name, _, axis) return ("%s:rep(%d, %d)"):format(name, random(3), axis) end },
  { 3, function(p, name, array, axis)
    local pieces = each(pick { 1, 1, 2, 9 }, function() return p:operand(array.shape, true) end)
    table.insert(pieces, random(#pieces + 1), name)
    return ("cl.%s(%s, %d)"):format(one_of "concat concat stack", listed(pieces), axis)
  end },
  { 4, function(p, name, array, axis) return ("%s:take(%s, %d)"):format(name, p:indices(array.shape[axis]), axis) end },

  { 9, function(_, name, array)
    local f = one_of "sum sum sum prod min max argmin argmax any all count_nonzero"
    return ("%s:%s{axis = %s, keepdims = %s}"):format(name, f, axes_of(array), chance(0.5))
  end },
  { 3, function(_, name, array)
    return ("%s - %s:%s{axis = %s, keepdims = true}"):format(name, name, one_of "sum max min", axes_of(array))
  end },
  { 6, function(_, name, _, axis)
    return ("%s:cum%s{axis = %s, exclusive = %s, reverse = %s}")
      :format(name, one_of "sum sum prod min max", chance(0.8) and axis or nil, chance(0.3), chance(0.3))
  end },
  { 1, function(p, name, array)
    return ('%s:scan_by_key(%s, "%s")'):format(p:source { #array }, name, one_of "add min max")
  end },

  { 2, function(_, name, _, axis) return name .. one_of ":sort :argsort" .. ordering(axis) end },
  { 1, function(p, name, array, axis)
    local call = pick {
      ("sort_by_key(%s, %s)"):format(p:operand(array.shape, true), ordering(axis)),
      ("topk(%d, %s)"):format(random(0, math.min(array.shape[axis], 40)), ordering(axis)),
      "unique{counts = true}",
    }
    return ("({%s:%s})[%d]"):format(name, call, random(2))
  end },
  { 1, function(p, name, array)
    return ('%s:sort{axis = 1}:searchsorted(%s, {side = "%s"})')
      :format(p:source({ random(0, 40) }, array.dtype), name, one_of "left right")
  end },
  { 2, function(p, name, array, axis)
    return ("%s[%s]"):format(name, p:mask { table.unpack(array.shape, 1, chance(0.5) and axis or array.ndim) })
  end },
  { 1, function(_, name) return one_of '%s:nonzero() (%s:flatten():astype"int8"%%50+1):bincount()':format(name) end },
}

-- Statements, made in the same way

function Program:shape_of(text)
  local value = assert(load("return " .. text, "=program", "t", self.globals))()
  return twin.is_array(value) and value.shape
end

local function write_at(p, place)
  local shape = p:shape_of(place)
  return ("%s = %s"):format(place, shape and p:operand(shape) or random(0, 9))
end

local function element_of(name, array)
  elements.need(array.size > 0)
  return ("%s[%s]"):format(name, listed(each(array.ndim, function(axis) return random(array.shape[axis]) end)))
end

local statements = weighted {
  { 6, function(p, name, array) return write_at(p, ("%s[%s]"):format(name, key_for(array))) end, writes = true },
  { 3, function(p, name, array) return ("%s:assign(%s)"):format(name, p:operand(array.shape)) end, writes = true },
  { 3, function(_, name, array, axis)
    local function part(ends) return listed(each(array.ndim, function(n) return n == axis and ends or "{}" end)) end
    local sides = shuffled { part "{2, -1, 1}", part "{1, -2, 1}" }
    return ("%s[%s] = %s[%s]%s"):format(name, sides[1], name, sides[2], pick { "", " + 1", ":flip(1)" })
  end, writes = true },
  { 3, function(p, name, array) return write_at(p, element_of(name, array)) end, writes = true },
  { 2, function(p, name, array) return write_at(p, ("%s[%s]"):format(name, p:mask(array.shape))) end, writes = true },
  { 1, function(p, name, array) return write_at(p, ("%s[%s]"):format(name, p:indices(#array, true))) end, writes = true },
  { 2, function(p, name, array)
    local indices = p:indices(#array)
    return ("%s:scatter_add(%s, %s)"):format(name, indices, p:operand(p:shape_of(("%s[%s]"):format(name, indices))))
  end, writes = true },
  { 1, function(_, name, array)
    elements.need(#array < 100 and #array * array.size < 1e5)
    return ("for n = 2, #%s do %s[n] = %s[n - 1] + %s[n] end"):gsub("%%s", name)
  end, writes = true },
  { 2, function(p, name, array, axis)
    local step = pick { "x:roll(1, %d) + y", "(x:roll(1, %d) + x:flip(1)):minimum(y)", "x + y - x:max{axis = {%d}, keepdims = true}", "y - x" }
    return ("for _ = 1, %d do local x, y = %s, %s %s = %s end")
      :format(math.min(pick { 3, 8, 70, 300 }, step == "y - x" and 300 or 8, 1e5 // (array.size + 1) | 0), name, p:operand(array.shape), name, step:format(axis))
  end, writes = true },

  { 2, function(_, name, array) return ("check(%s)"):format(element_of(name, array)) end },
  { 1, function(_, name) return ("check(%s:%s())"):format(name, one_of "sum max argmin any") end },
  { 1, function(_, name, array) return ("near(%s:%s{axis = %s})"):format(name, one_of "mean mean var var median", axes_of(array)) end },
  { 1, function(_, name) return ("check(%s)"):format(name) end },
  { 2, function(p, name) return ("cl.eval(%s, %s)"):format(name, p:array()) end },
  { 2, function() return "collectgarbage()" end },
}

-- Building

function Program:run(line) return assert(load(line, "=program", "t", self.globals))() end

function Program:replay()
  self.globals = trial.twin_globals {}
  for _, line in ipairs(self.lines) do self:run(line) end
end

-- Whether `make` gave a line that the twins could run. Only a loop can give up half-way.
function Program:add(make)
  local line
  self.used = {}
  local succeeded, problem = xpcall(function()
    line = make()
    self:run(line)
  end, function(message) return message ~= elements.unspecified and debug.traceback(("%s\n%s"):format(line, message)) end)
  assert(succeeded or not problem, problem)
  if succeeded then self.lines[#self.lines + 1] = line end
  if not succeeded and line and line:find "^for" then self:replay() end
  return succeeded
end

function Program:apply(row)
  local name, array = self:array(row.any and 0 or 1)
  return (row[2](self, name, array, random(math.max(array.ndim, 1))))
end

-- What feeds another array is mostly left unchecked, since reading it would keep it from fusing.
function Program:define(make)
  local name = "a" .. #self.lines
  local function line()
    local text = ("%s = %s"):format(name, make())
    self:run(text)
    elements.need(twin.is_array(self.globals[name]) and self.globals[name].size <= 4 * self.largest)
    return text
  end
  if not self:add(line) then return end
  for _, used in ipairs(self.used) do self.unchecked[used] = chance(0.1) and self.unchecked[used] end
  self.names[#self.names + 1], self.unchecked[name] = name, true
end

function Program:forget()
  local position = random(#self.names)
  local name = self.names[position]
  if self.unchecked[name] or #self.names == 1 then return end
  table.remove(self.names, position)
  self:add(function() return (chance(0.5) and "%s:free()" or "%s = nil"):format(name) end)
end

function Program:step()
  if chance(0.04) then return self:forget() end
  if chance(0.75) then return self:define(function() return self:apply(pick(expressions)) end) end
  local row = pick(statements)
  if self:add(function() return self:apply(row) end) and row.writes then
    self.unchecked[self.used[1]] = true
  end
end

function Program:finish()
  local names = {}
  for _, name in ipairs(self.names) do
    if self.unchecked[name] or chance(0.1) then names[#names + 1] = name end
  end
  shuffled(names)
  if chance(0.7) then self:add(function() return ("cl.eval(%s)"):format(table.concat(names, ", ")) end) end
  for _, name in ipairs(names) do self:add(function() return ("check(%s)"):format(name) end) end
end

--- `largest`, if given, bounds the elements in the first array.
return function(seed, largest)
  math.randomseed(seed)
  local program = setmetatable({ lines = {}, names = {}, unchecked = {} }, Program)
  program.largest = math.min(pick { 60, 300, 300, 2000, 2000, 2000, 2000, 10000, 10000, 150000 }, largest or math.huge)
  program.shape = any_shape(program.largest)
  program.dtypes = { pick(elements.dtypes), one_of "int32 int64 float32 float32 float64" }
  program:replay()
  if chance(0.1) then program:add(function() return 'context{float = "float32"}' end) end
  while #program.names == 0 do program:define(function() return program:source(program.shape) end) end
  local length = random(3, 14)
  while #program.lines < length do program:step() end
  program:finish()
  return program.lines
end
