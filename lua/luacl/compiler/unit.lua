-- The C text of one kernel's function, as it is being written.

---A statement whose text may be filled in later. `fast` stands in for it where `check` is known to
---hold, or in the 32-bit version of the loop `counts`.
---@class luacl.Line
---@field text string
---@field fast? string
---@field check? luacl.Check
---@field counts? luacl.Counter
---@field opens? luacl.Counter The loop that starts after this line.
---@field closes? luacl.Counter

---That a counter plus `offset` is a position on an axis of an array.
---@class luacl.Check
---@field counter luacl.Counter
---@field offset integer
---@field array luacl.Slot
---@field axis integer From 0.

---@class luacl.Unit
---@field lines luacl.Line[]
---@field failures string[]
---@field failure_numbers table<string, integer>
---@field written table<luacl.Slot, boolean>
---@field calling table<function, boolean>
---@field captures luacl.Captures
---@field float "f32"|"f64" What Lua's own floats are.
---@field may_write boolean
---@field counts_steps boolean
---@field where string The file and line that are being translated.
---@field names integer
---@field work integer
local Unit = {}
Unit.__index = Unit

local Refusal = {}

---@return luacl.Unit
function Unit.new(fields)
  fields.lines, fields.failures, fields.failure_numbers = {}, {}, {}
  fields.written, fields.calling, fields.names, fields.work = {}, {}, 0, 0
  return setmetatable(fields, Unit)
end

---@return luacl.Line
function Unit:emit(format, ...)
  local line = { text = format:format(...) }
  self.lines[#self.lines + 1] = line
  return line
end

---A number that no other name in the text has.
function Unit:fresh()
  self.names = self.names + 1
  return self.names
end

---Gives up on the function. `Unit.attempt` catches this.
function Unit:refuse(format, ...)
  error(setmetatable({ message = self.where .. ": " .. format:format(...) }, Refusal))
end

---Calls `f`, and returns the refusal that it met, or else nil and its result.
function Unit.attempt(f, ...)
  local succeeded, result = pcall(f, ...)
  if succeeded then return nil, result end
  if getmetatable(result) ~= Refusal then error(result, 0) end
  return result
end

---The number of an error at this line, for FAIL. In the message "%d" stands for FAIL's number.
function Unit:failure(message)
  message = self.where:gsub("%%", "%%%%") .. ": " .. message
  if not self.failure_numbers[message] then
    self.failure_numbers[message] = #self.failures
    self.failures[#self.failures + 1] = message
  end
  return self.failure_numbers[message]
end

---Makes the kernel stop with an error where the C `condition` holds.
function Unit:fail_if(condition, message, number)
  self:emit("if (%s) FAIL(%d, %s);", condition, self:failure(message), number or "0")
end

return Unit
