-- Makes the random program that a seed stands for, as lines for spec/fuzz/trial.lua. Each line is
-- tried on twins as it is made, and kept if they can run it.
local dice = require "spec.fuzz.dice"
local elements = require "spec.fuzz.elements"
local holes = require "spec.fuzz.holes"
local recipes = require "spec.fuzz.recipes"
local trial = require "spec.fuzz.trial"
local twin = require "spec.fuzz.twin"

local chance, listed, one_of = dice.chance, dice.listed, dice.one_of
local pick, random, shuffled = dice.pick, math.random, dice.shuffled

-- A program under construction has its `lines`, the twins' `globals`, the `names` of its arrays,
-- the set of those `unchecked`, the list of those `used` by the latest line, its favourite `dtypes`
-- and `shape`, the `largest` size for a new array, and whether it uses `streams`.
local Program = {}
Program.__index = Program

-- Operands

function Program:dtype() return pick(chance(0.85) and self.dtypes or elements.dtypes) end

function Program:source(shape, dtype)
  local text, roll = listed(shape), random(20)
  dtype = dtype or self:dtype()
  if roll == 1 then return ('cl.full(%s, %d, "%s")'):format(text, random(0, 1), dtype) end
  if roll == 2 then return ('drawn("%s", %s, %d)'):format(dtype, text, random(99)) end
  if roll == 3 then
    return ('cl.arange(%d, "int32"):reshape%s:astype "%s"'):format(twin.size_of(shape), text, dtype)
  end
  local pattern = one_of "small small small few wild"
  return ('data("%s", %s, %d, "%s")'):format(dtype, text, random(999), pattern)
end

-- The name of an array, mostly a recent one, and its twin.
function Program:array(least_axes)
  local name = self.names[math.max(random(#self.names), random(#self.names))]
  elements.need(self.globals[name].ndim >= least_axes)
  self.used[#self.used + 1] = name
  return name, self.globals[name]
end

local function broadcasts(shape, into)
  for axis, length in ipairs(shape) do
    if length ~= 1 and length ~= into[#into - #shape + axis] then return false end
  end
  return #shape <= #into
end

function Program:reused(shape, exactly)
  for _, name in ipairs(shuffled { table.unpack(self.names) }) do
    local array = self.globals[name]
    local same_size = array.size == twin.size_of(shape)
    if same_size or not exactly and broadcasts(array.shape, shape) then
      self.used[#self.used + 1] = name
      if same_size and listed(array.shape) ~= listed(shape) then
        return name .. ":reshape" .. listed(shape)
      end
      if array.ndim == 0 or chance(0.6) then return name end
      return name .. one_of ":flip(%d) :roll(1,%d) :roll(-3,%d)":format(random(array.ndim))
    end
  end
end

-- Something that broadcasts to a shape or, if `exactly`, has it.
function Program:operand(shape, exactly)
  if not exactly and chance(0.25) then return one_of "0 1 2 3 7 (-2) 0.5 (-1.25) 0.1" end
  local reused = chance(0.8) and self:reused(shape, exactly)
  if reused or exactly then return reused or self:source(shape) end
  local own = dice.each(#shape, function(axis) return chance(0.3) and 1 or shape[axis] end)
  return self:source { table.unpack(own, chance(0.2) and 2 or 1) }
end

function Program:mask(shape)
  return ("%s:%s(%d)"):format(self:operand(shape, true), one_of "gt lt ne ge", random(0, 2))
end

function Program:shape_of(expression)
  local value = self:run("return " .. expression)
  return twin.is_array(value) and value.shape
end

-- Lines

local function chosen(rows)
  local total, found = 0, nil
  for _, row in ipairs(rows) do
    total = total + row[1]
    if random(total) <= row[1] then found = row[2] end
  end
  return found
end

local function resolved(template)
  return (template:gsub("@(%b())", function(words) return one_of(resolved(words:sub(2, -2))) end))
end

function Program:cook(rows)
  local name, array = self:array(rows == recipes.elementwise and 0 or 1)
  local axis, line = random(math.max(array.ndim, 1)), ""
  for text, hole in resolved(chosen(rows)):gmatch "([^$]*)$?([%l_]*)" do
    line = line .. text
    if hole == "" then break end
    line = line .. (hole == "a" and name or holes[hole](self, array, axis, line))
  end
  return line
end

function Program:run(line) return assert(load(line, line, "t", self.globals))() end

function Program:replay()
  self.globals = trial.twin_globals {}
  for _, line in ipairs(self.lines) do self:run(line) end
end

-- Adds the line that `make` gives, unless the twins give up on it. A loop can do that half-way.
function Program:add(make)
  local line
  self.used = {}
  local succeeded, problem = pcall(function()
    line = make()
    self:run(line)
  end)
  assert(succeeded or problem == elements.unspecified, problem)
  if succeeded and self.streams and chance(0.6) then
    line = ("on(%d, function() %s end)"):format(random(3), line)
  end
  if succeeded then self.lines[#self.lines + 1] = line end
  if not succeeded and line and line:find "for" then self:replay() end
  return succeeded
end

function Program:say(format, ...)
  local line = format:format(...)
  return self:add(function() return line end)
end

-- What feeds another array is mostly left unchecked, since reading it would keep it from fusing.
function Program:define(make)
  local name = "a" .. #self.lines
  local function definition()
    local expression = make()
    local shape = self:shape_of(expression)
    elements.need(shape and twin.size_of(shape) <= 4 * self.largest)
    return name .. " = " .. expression
  end
  if not self:add(definition) then return end
  for _, used in ipairs(self.used) do
    if chance(0.9) then self.unchecked[used] = nil end
  end
  self.names[#self.names + 1], self.unchecked[name] = name, true
end

function Program:forget()
  local position = random(#self.names)
  if self.unchecked[self.names[position]] or #self.names == 1 then return end
  self:say(pick { "%s:free()", "%s = nil" }, table.remove(self.names, position))
end

local kinds = { { 30, "elementwise" }, { 42, "shaped" }, { 17, "writes" }, { 7, "others" }, { 4 } }

function Program:step()
  local kind = chosen(kinds)
  local function cook() return self:cook(recipes[kind]) end
  if not kind then return self:forget() end
  if kind == "elementwise" or kind == "shaped" then return self:define(cook) end
  if self:add(cook) and kind == "writes" then self.unchecked[self.used[1]] = true end
end

function Program:finish()
  local names = {}
  for _, name in ipairs(self.names) do
    if self.unchecked[name] or chance(0.1) then names[#names + 1] = name end
  end
  shuffled(names)
  if chance(0.7) then self:say("cl.eval(%s)", table.concat(names, ", ")) end
  for _, name in ipairs(names) do self:say("check(%s)", name) end
end

local sizes = { 60, 300, 300, 2000, 2000, 2000, 2000, 10000, 10000, 150000 }

--- `largest`, if given, bounds the elements in the first array.
return function(seed, largest)
  math.randomseed(seed)
  local program = setmetatable({ lines = {}, names = {}, unchecked = {} }, Program)
  local limit = chance(0.3) and pick { 32, 64, 256 } << 10
  program.largest = math.min(limit and limit // pick { 2, 8 } or pick(sizes), largest or math.huge)
  repeat
    program.shape = dice.shape(program.largest)
  until not limit or 8 * twin.size_of(program.shape) > program.largest
  program.dtypes = { pick(elements.dtypes), one_of "int32 int64 float32 float32 float64" }
  program:replay()
  if limit or chance(0.1) then
    program:say("context{memory_limit = %s, float = %s}", limit or nil, one_of 'nil "float32"')
  end
  program.streams = chance(0.2)
  repeat program:define(function() return program:source(program.shape) end) until program.names[1]
  local length = random(3, 14)
  while #program.lines < length do program:step() end
  program:finish()
  return program.lines
end
