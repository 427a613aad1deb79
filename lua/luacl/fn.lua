-- cl.fn, cl.parallel_for, and Lua functions as operators: finding a translation and running it.
local Captures = require "luacl.compiler.captures"
local Translation = require "luacl.compiler.translation"
local cl = require "luacl"
local native = require "luacl.native"

local fn, raise = {}, _ENV.raise

local MAX_TRANSLATIONS <const> = 256

---Lists of translations, by a function's code and then by what was asked for.
local translations, translation_count = {}, 0

---The step limit that each result of cl.fn was given.
local step_limits = setmetatable({}, { __mode = "k" })

local function list_for(code, key)
  translations[code] = translations[code] or {}
  translations[code][key] = translations[code][key] or {}
  return translations[code][key]
end

---A translation that fits, and the values of its slots. `key` must tell requests apart.
---@param request luacl.Request
---@return luacl.Translation, table
local function translate(arguments, request, key)
  local code = Captures.code(arguments[0])
  key = key .. request.float .. (request.counts_steps and " counted" or "")
  for _, known in ipairs(list_for(code, key)) do
    local found = known.captures:bind(arguments)
    if found then return known, found end
  end
  if translation_count == MAX_TRANSLATIONS then translations, translation_count = {}, 0 end
  local made = Translation.new(arguments, request)
  table.insert(list_for(code, key), made)
  translation_count = translation_count + 1
  return made, made.captures:bind(arguments)
    or raise(request.name .. ": a value that the function uses changes its type as it is read")
end

---Appends the step limit, if any, and the values that the kernel takes from outside.
local function add_inputs(list, translation, found, steps)
  list[#list + 1] = steps
  for _, slot in ipairs(translation.inputs) do list[#list + 1] = found[slot.number] end
  return list
end

local function lua_function(name, f)
  if type(f) ~= "function" then raise(("%s: needs a function, not %s"):format(name, type(f))) end
  local original = Captures.originals[f] or f
  if type(Captures.code(original)) ~= "string" then
    raise(name .. ": needs a function that is written in Lua; wrap this one in another")
  end
  return original, step_limits[f]
end

local function to_integer(name, what, value)
  return type(value) == "number" and math.tointeger(value)
    or raise(("%s: %s must be an integer, not %s"):format(name, what, tostring(value)))
end

---Returns the options, and their step limit.
local function check_options(name, options, allowed)
  if options == nil then return {} end
  if type(options) ~= "table" then raise(name .. ": the options must be a table") end
  for key in next, options do
    if not allowed[key] then raise(("%s: there is no option '%s'"):format(name, tostring(key))) end
  end
  return options, options.steps ~= nil and to_integer(name, "steps", options.steps) or nil
end

local function refuse_surplus(name, ...)
  if select("#", ...) > 0 then raise(name .. ": too many arguments") end
end

local function apply(f, steps, ...)
  local arguments, array = table.pack(...), nil
  for n = 1, arguments.n do
    local argument = arguments[n]
    if type(argument) == "table" and rawget(argument, 1) ~= nil then
      arguments[n] = cl.array(argument)
    end
    array = array or cl.is_array(arguments[n]) and arguments[n]
  end
  if not array then return f(...) end
  local most = debug.getinfo(f, "u")
  if arguments.n > most.nparams and not most.isvararg then
    raise(("fn: the function takes %d, not %d arguments"):format(most.nparams, arguments.n))
  end
  arguments[0] = f
  local request = { name = "fn", float = native.default_float(array), counts_steps = steps ~= nil }
  local translation, found = translate(arguments, request, "call " .. arguments.n)
  local inputs = add_inputs({}, translation, found, steps)
  return native.call(translation:compiled(), table.unpack(inputs))
end

function fn.fn(f, options, ...)
  refuse_surplus("fn", ...)
  local original, inherited = lua_function("fn", f)
  local steps = select(2, check_options("fn", options, { steps = true })) or inherited
  local function wrapper(...) return apply(original, steps, ...) end
  Captures.originals[wrapper], step_limits[wrapper] = original, steps
  return wrapper
end

---The function of two elements of `array`, and its extras. A fold's type widens until it holds the
---function's result, as `identity` may make it too. An order's result is a boolean.
function fn.operator(name, f, array, is_order, identity)
  local original, steps = lua_function(name, f)
  local dtype, float = array.dtype, native.default_float(array)
  if math.type(identity) == "float" and not dtype:find "float" then dtype = float end
  for _ = 1, 4 do
    local request = {
      name = name, float = float, elements = { dtype, dtype }, result = dtype,
      counts_steps = steps ~= nil,
    }
    local translation, found = translate({ [0] = original }, request, name .. dtype)
    local result = #translation.results == 1 and translation.results[1]
    if result == (is_order and "bool" or dtype) then
      return translation:compiled(), table.unpack(add_inputs({}, translation, found, steps))
    end
    if is_order or not result or result == "bool" then break end
    dtype = result
  end
  raise(("%s: the function must return one %s"):format(
    name, is_order and "boolean" or "value, of the kind that it takes"))
end

-- parallel_for

---@class luacl.Range
---@field first integer
---@field last integer The last value that it takes.
---@field step integer
---@field count integer

---@return luacl.Range
local function make_range(first, last, step)
  first = to_integer("parallel_for", "a range's start", first)
  step = step == nil and 1 or to_integer("parallel_for", "a range's step", step)
  if step == 0 then raise "parallel_for: the step of a range is 0" end
  if math.type(last) == "float" then last = step > 0 and math.floor(last) or math.ceil(last) end
  last = to_integer("parallel_for", "a range's end", last)
  if math.abs((last + 0.0 - first) / step) > 2 ^ 56 or math.abs(last + 0.0 - first) > 2 ^ 62 then
    raise "parallel_for: the range is too long"
  end
  local count = math.max((last - first) // step + 1, 0)
  return { first = first, last = first + (count - 1) * step, step = step, count = count }
end

---Returns the ranges, and then the other arguments.
local function take_ranges(first, second, third, ...)
  if type(first) ~= "table" then
    if type(third) == "number" then return { make_range(first, second, third) }, ... end
    return { make_range(first, second) }, third, ...
  end
  local ranges = { make_range(first[1], first[2], first[3]) }
  if type(second) ~= "table" then
    if third == nil and select("#", ...) == 0 then return ranges, second end
    return ranges, second, third, ...
  end
  ranges[2] = make_range(second[1], second[2], second[3])
  return ranges, third, ...
end

local function stays_in_range(translation, found, ranges)
  for _, check in ipairs(translation.checks) do
    local range, array = ranges[check.counter.range], found[check.array.number]
    local length = check.axis == 0 and #array or array.shape[check.axis + 1]
    if math.min(range.first, range.last) < 1 - check.offset
      or math.max(range.first, range.last) > length - check.offset then
      return false
    end
  end
  return true
end

local function turns(ranges) return ranges[2] and ranges[1].count or 1, ranges[#ranges].count end

---Returns arrays of the results, if they are kept.
local function run_loop(translation, found, ranges, steps)
  local inputs, kept = {}, {}
  for n, range in ipairs(ranges) do inputs[2 * n - 1], inputs[2 * n] = range.first, range.step end
  add_inputs(inputs, translation, found, steps)
  for n, dtype in ipairs(translation.results) do
    kept[n] = cl.empty({ turns(ranges) }, dtype)
    inputs[#inputs + 1] = kept[n]
  end
  local rows, columns = turns(ranges)
  native.loop(translation:compiled(stays_in_range(translation, found, ranges)), rows, columns,
    table.unpack(inputs))
  return kept
end

---The results of a body that writes nothing, as expressions that fuse into their reductions.
local function lazy_results(body, ranges, request, steps)
  local inputs, elements = {}, {}
  for n, range in ipairs(ranges) do
    local counter = cl.arange(range.count) * range.step + range.first
    inputs[n], elements[n] = n < #ranges and counter:expand_dims(2) or counter, "int64"
  end
  request = {
    name = request.name, float = request.float, counts_steps = steps ~= nil, elements = elements,
  }
  local translation, found = translate({ [0] = body }, request, "lazy " .. #ranges)
  add_inputs(inputs, translation, found, steps)
  return { native.call(translation:compiled(), table.unpack(inputs)) }
end

local named_reductions = {
  add = cl.sum, mul = cl.prod, min = cl.min, max = cl.max, any = cl.any, all = cl.all,
}

local function reduce_results(results, options)
  local function nth(option, n)
    if type(option) == "table" then return option[n] end
    return option
  end
  for n, result in ipairs(results) do
    local operation, identity = nth(options.reduce, n), nth(options.identity, n)
    if identity == nil and not named_reductions[operation] then
      raise "parallel_for: reduce needs an identity, unless it is add, mul, min, max, any or all"
    end
    results[n] = identity == nil and named_reductions[operation](result, { keepdims = true })
      or result:reduce(operation, identity, { keepdims = true })
  end
  cl.eval(table.unpack(results))
  for n, result in ipairs(results) do results[n] = result:item() end
  return table.unpack(results)
end

local loop_options = { steps = true, reduce = true, identity = true }

local function parallel_for(ranges, f, given_options, ...)
  refuse_surplus("parallel_for", ...)
  local body, inherited = lua_function("parallel_for", f)
  local options, steps = check_options("parallel_for", given_options, loop_options)
  steps = steps or inherited
  local request = {
    name = "parallel_for", float = native.default_float(), ranges = #ranges, may_write = true,
    has_steps = ranges[1].step ~= 1 or ranges[#ranges].step ~= 1,
    keeps_results = options.reduce ~= nil, counts_steps = steps ~= nil,
  }
  local translation, found = translate({ [0] = body }, request,
    (request.keeps_results and "kept " or "loop ") .. (request.has_steps and -#ranges or #ranges))
  if not request.keeps_results then
    run_loop(translation, found, ranges, steps)
  elseif next(translation.unit.written) then
    return reduce_results(run_loop(translation, found, ranges, steps), options)
  else
    return reduce_results(lazy_results(body, ranges, request, steps), options)
  end
end

function fn.parallel_for(...) return parallel_for(take_ranges(...)) end

return fn
