-- What fills a recipe's holes. Each function takes the program, the twin of `$a`, one of its axes
-- and the line so far, and gives Lua text.
local dice = require "spec.fuzz.dice"
local elements = require "spec.fuzz.elements"

local chance, listed, need = dice.chance, dice.listed, elements.need
local pick, random, shuffled = dice.pick, math.random, dice.shuffled

local holes = {}

local function per_axis(array, f) return dice.each(array.ndim, f) end

local function some_order(array) return shuffled(per_axis(array, function(n) return n end)) end

-- Operands

function holes.operand(program, array) return program:operand(array.shape) end

function holes.alike(program, array) return program:operand(array.shape, true) end

function holes.shorts(...) return holes.alike(...) .. ':astype "int16"' end

function holes.another(program) return (program:array(0)) end

function holes.mask(program, array) return program:mask(array.shape) end

function holes.row_mask(program, array, axis)
  return program:mask { table.unpack(array.shape, 1, axis) }
end

function holes.source(program)
  return program:source(chance(0.5) and program.shape or dice.shape(program.largest))
end

function holes.short(program) return program:source { pick(dice.lengths.short) } end

function holes.keys(program, array) return program:source { #array } end

function holes.of_its_type(program, array) return program:source({ random(0, 40) }, array.dtype) end

function holes.pieces(program, array)
  return listed(dice.each(pick { 2, 2, 3, 10 }, function() return holes.alike(program, array) end))
end

function holes.value(program, _, _, line)
  local shape = program:shape_of(line:match "(.*) = ")
  return shape and program:operand(shape) or random(0, 9)
end

-- Places

local function range(length)
  if length == 0 or chance(0.35) then return "{}" end
  if chance(0.2) then return random(length) end
  local first, last = random(math.min(length, 3)), length + 1 - random(math.min(length, 3))
  if chance(0.3) then first, last = random(length), random(length) end
  if chance(0.2) then first, last = last, first end
  return listed { first, last - length - 1, pick { 1, 1, 1, 2, 3 } * (first <= last and 1 or -1) }
end

function holes.key(_, array)
  return listed(per_axis(array, function(n) return range(array.shape[n]) end))
end

function holes.element(_, array)
  need(array.size > 0)
  return listed(per_axis(array, function(n) return random(array.shape[n]) end))
end

-- An element of row `n`, as a compiled function can read it.
function holes.nth(_, array)
  need(array.size > 0 and array.dtype:find "^[ifu]" and array.dtype ~= "uint64")
  return "[n]" .. ("[1]"):rep(array.ndim - 1)
end

function holes.end_cut(_, array, axis)
  local cut = pick { "{2, -1, 1}", "{1, -2, 1}" }
  return listed(per_axis(array, function(n) return n == axis and cut or "{}" end))
end

function holes.indices(program, array, axis)
  local length = array.shape[axis]
  need(length > 0)
  if chance(0.3) then return ('(%s:astype "int32" %% %d + 1)'):format(program:array(0), length) end
  local dtype = dice.one_of "int64 int32 uint32 int16 uint8"
  local shape = chance(0.5) and { length } or dice.shape(60)
  return ('data("%s", %s, %d, %d)'):format(dtype, listed(shape), random(999), length)
end

function holes.distinct_rows(program, array)
  need(#array > 0)
  local count, step = random(#array), random(2)
  return ("%s:argsort{axis = 1}[{{1, %d, %d}}]"):format(holes.keys(program, array), count, step)
end

function holes.scatter(program, array, _, line)
  local indices = holes.indices(program, array, 1)
  local shape = program:shape_of(("%s[%s]"):format(line:match "%w+", indices))
  return indices .. ", " .. program:operand(shape)
end

-- Shapes and axes

function holes.axis(_, _, axis) return axis end

function holes.new_axis(_, array) return array.ndim + 1 end

function holes.order(_, array) return listed(some_order(array)) end

function holes.axes(_, array)
  return listed { table.unpack(some_order(array), 1, chance(0.7) and 1 or random(array.ndim)) }
end

function holes.widened(_, array) return listed { random(4), table.unpack(array.shape) } end

function holes.repeats(_, array) return listed(per_axis(array, function() return random(2) end)) end

function holes.widths(_, array)
  return listed(per_axis(array, function() return listed { pick { 0, 0, 1, 5 }, random(0, 2) } end))
end

function holes.reshaped(_, array)
  local shape, size = {}, array.size
  for axis = 1, random(0, 2) do
    local length = pick { 2, 3, 4, 16, pick(array.shape) }
    shape[axis] = length > 0 and size % length == 0 and length or 1
    size = size // shape[axis]
  end
  table.insert(shape, random(#shape + 1), size)
  return listed(shape)
end

-- Options and counts

function holes.operator() return dice.one_of "+ + + - - * * / // % & | ~ << >>" end

function holes.dtype(program) return ("%q"):format(program:dtype()) end

function holes.reduction(...)
  return ("axis = %s, keepdims = %s"):format(holes.axes(...), chance(0.5))
end

function holes.kept(_, _, axis) return ("axis = {%d}, keepdims = true"):format(axis) end

function holes.scan() return ("exclusive = %s, reverse = %s"):format(chance(0.3), chance(0.3)) end

function holes.sorting(_, _, axis)
  return ("axis = %d, descending = %s"):format(axis, chance(0.4))
end

function holes.few(_, array, axis) return random(0, math.min(array.shape[axis], 40)) end

-- A loop's twin visits every element at every step, so large arrays get few.
local function steps(count, array) return need(count * array.size < 1e5) or count end

function holes.rows(_, array)
  need(#array < 200 and array.dtype ~= "bool")
  return steps(#array, array)
end

function holes.several(_, array) return steps(random(2, 8), array) end

function holes.many(_, array) return steps(pick { 20, 70, 300 }, array) end

return holes
