-- Runs a program, which is a list of lines of Lua, on twins and on luacl, and compares the two.
-- Besides `cl`, a program has:
--
--   context(options)                     goes on in a context with these options
--   on(number, f)                        calls `f` in that one of the program's streams
--   data(dtype, shape, seed, pattern)    a stored array; a number as `pattern` gives indices
--   drawn(dtype, shape, seed)            a lazy array of random integers
--   check(value), near(value)            what is compared: exactly, or to rounding
local cl = require "luacl"
local elements = require "spec.fuzz.elements"
local model = require "spec.support.model"
local twin = require "spec.fuzz.twin_algorithms"
local types = require "spec.support.types"

local trial = {}

local TOLERANCE = 1e-3

-- Programs share a context, so that each finds the stale buffers of the others.
local shared = cl.context()

-- Inputs

local oddities = { 0 / 0, math.huge, -math.huge, 1e10, -0.1, 1 / 3 }

local patterns = {
  few = function(noise) return noise % 3 end,
  small = function(noise, dtype)
    if elements.kinds[dtype] == "uint" then return noise % 17 end
    return elements.is_inexact(dtype) and (noise % 33 - 16) / 2 or noise % 17 - 8
  end,
  wild = function(noise, dtype)
    if elements.is_inexact(dtype) then return oddities[noise % 97] or (noise % 2e4 - 1e4) / 37 end
    return noise * 0x2545F4914F6CDD1D // (1 << noise % 3 * 25)
  end,
}

local function made_up(dtype, shape, seed, pattern)
  local function draw(part)
    seed = seed * 6364136223846793005 + 1442695040888963407
    local noise = seed >> 33
    if not math.type(pattern) then
      local number = patterns[pattern](part == "bool" and noise // 7 or noise, part)
      return elements.cast(number, math.type(number) == "float" and "float64" or "int64", part)
    end
    local from_end = types.is_signed(part) and noise % 5 == 0
    return elements.from_lua((noise // 5 % pattern + 1) * (from_end and -1 or 1), part)
  end
  local part = elements.parts[dtype]
  twin.size_of(shape)
  return model.new(shape, function() return part and { draw(part), draw(part) } or draw(dtype) end)
end

local function flat_parts(values, dtype)
  if not elements.parts[dtype] then return values, dtype end
  local list = {}
  for n, value in ipairs(values) do list[2 * n - 1], list[2 * n] = value[1], value[2] end
  return list, elements.parts[dtype]
end

local function stored(dtype, shape, seed, pattern)
  local values = made_up(dtype, shape, seed, pattern).values
  return cl.frombytes(types.pack(flat_parts(values, dtype)), dtype, shape)
end

local function drawn(dtype, shape, seed)
  cl.random.seed(seed)
  return cl.random.integers(0, 9, shape):astype(dtype)
end

-- The two sides. Each adds what its program checks to the list `seen`.

local function summary(value, list_of)
  if math.type(value) or type(value) == "boolean" then return { "a Lua value", { value } } end
  return { ("%s (%s)"):format(value.dtype, table.concat(value.shape, ", ")), list_of(value) }
end

local function globals(fields, seen, list_of)
  for name, tolerance in pairs { check = 0, near = TOLERANCE } do
    fields[name] = function(value)
      seen[#seen + 1] = summary(value, list_of)
      seen[#seen].tolerance = tolerance
    end
  end
  return fields
end

--- The globals of a program that runs on twins.
function trial.twin_globals(seen)
  twin.fp64, twin.float = cl.device().fp64, cl.zeros(1).dtype
  return globals({
    cl = twin,
    collectgarbage = function() end,
    on = function(_, f) f() end,
    context = function(options) twin.float = options.float or twin.float end,
    data = function(dtype, ...) return twin.new(dtype, made_up(dtype, ...)) end,
    drawn = function(dtype, shape, seed)
      twin.size_of(shape)
      return twin.new("int64", model.of(drawn("int64", shape, seed))):astype(dtype)
    end,
  }, seen, function(array) return (flat_parts(array:values().values, array.dtype)) end)
end

local function luacl_globals(seen)
  local streams = {}
  return globals({
    cl = cl,
    collectgarbage = collectgarbage,
    context = function(options) cl.use(cl.context(options)) end,
    on = function(number, f)
      streams[number] = streams[number] or cl.stream()
      streams[number]:run(f)
    end,
    data = stored,
    drawn = drawn,
  }, seen, function(array)
    local part = elements.parts[array.dtype]
    return types.values(part and cl.frombytes(array:tobytes(), part) or array)
  end)
end

local function run(lines, environment)
  return pcall(assert(load(table.concat(lines, "\n"), "=program", "t", environment)))
end

local function agree(actual, expected, tolerance)
  if actual == expected or actual ~= actual and expected ~= expected then return true end
  if tolerance == 0 then return false end
  return math.abs(actual - expected) <= tolerance * math.max(1, math.abs(expected))
end

local function difference(actual, expected)
  if actual[1] ~= expected[1] then return ("it is %s, not %s"):format(actual[1], expected[1]) end
  for n, value in ipairs(expected[2]) do
    if not agree(actual[2][n], value, expected.tolerance) then
      return ("element %d of %s is %s, not %s"):format(n, actual[1], actual[2][n], value)
    end
  end
end

-- Under a tiny memory limit, some work may be turned down.
local function is_refusal(message)
  return message:find "too many to sort" or message:find "can't be cut into smaller tiles"
    or message:find "is needed in one piece"
end

--- What luacl got wrong; or nil if nothing, or if the twins can't run the program.
function trial.fault(lines)
  local expected, actual, context = {}, {}, cl.use(shared)
  local _ <close> = setmetatable({}, { __close = function() cl.use(context) end })
  if not run(lines, trial.twin_globals(expected)) then return nil end
  local succeeded, message = run(lines, luacl_globals(actual))
  if not succeeded and not is_refusal(message) then return message end
  for n = 1, succeeded and #expected or #actual do
    local problem = difference(actual[n], expected[n])
    if problem then return ("check %d: %s"):format(n, problem) end
  end
end

-- Shrinking

local function spliced(lines, number, replacement)
  local result = table.move(lines, 1, number - 1, 1, {})
  result[#result + 1] = replacement
  return table.move(lines, number + 1, #lines, #result + 1, result)
end

-- The line that would set the same variable to stored data, if there is one.
local function as_data(lines, number)
  local name, environment = lines[number]:match "^(%w+) = ", trial.twin_globals {}
  run(table.move(lines, 1, number, 1, {}), environment)
  local array = environment[name]
  if not twin.is_array(array) or lines[number]:find "^%w+ = data%b()$" then return nil end
  local shape = table.concat(array.shape, ", ")
  return ('%s = data("%s", {%s}, %d, "small")'):format(name, array.dtype, shape, number)
end

--- A program that still `fails`, from which no line can be dropped or replaced by plain data.
function trial.shrink(lines, fails)
  local function try(candidate)
    if not fails(candidate) then return false end
    lines = candidate
    return true
  end
  repeat
    local before = lines
    for number = #lines, 1, -1 do
      local plain = not try(spliced(lines, number)) and as_data(lines, number)
      if plain then try(spliced(lines, number, plain)) end
    end
  until lines == before
  return lines
end

return trial
