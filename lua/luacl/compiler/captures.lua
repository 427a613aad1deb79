-- The values that a function takes from outside: arguments, upvalues, and fields of those. Each is
-- a slot, which says where to find it and what kind it was. A translation serves again while every
-- slot has the same kind, so numbers and arrays may change without a new kernel.
local cl = require "luacl"

---@class luacl.Slot
---@field number integer
---@field parent integer The slot that it is found in; 0 stands for the arguments.
---@field key any
---@field is_upvalue boolean
---@field kind any
---@field value any Only while it is being translated.
---@field label string As messages name it.
---@field name string In C.
---@field dtype? string
---@field ndim? integer
---@field children table

---@class luacl.Captures
---@field slots luacl.Slot[]
---@field root luacl.Slot
local Captures = {}
Captures.__index = Captures

---The Lua function behind each result of cl.fn.
---@type table<function, function>
Captures.originals = setmetatable({}, { __mode = "k" })

local codes = setmetatable({}, { __mode = "k" })
local is_array, getupvalue = cl.is_array, debug.getupvalue

---What the closures of one Lua function share; for a C function, itself.
---@return string|function
function Captures.code(f)
  if not codes[f] then
    local is_lua, dump = pcall(string.dump, f)
    if not is_lua and debug.getinfo(f, "S").what ~= "C" then error(dump, 0) end
    codes[f] = is_lua and dump or f
  end
  return codes[f]
end

local function kind_of(value)
  local kind = type(value)
  if kind == "number" then return math.type(value) end
  if kind == "function" then return Captures.code(value) end
  if kind == "string" then return "=" .. value end
  return kind == "userdata" and is_array(value) and value.dtype .. " " .. value.ndim or kind
end

---@return any
local function fetch(holder, key, is_upvalue)
  local value
  if is_upvalue then value = select(2, getupvalue(holder, key)) else value = holder[key] end
  return type(value) == "function" and Captures.originals[value] or value
end

---@param arguments table The function at 0, and then its arguments.
---@return luacl.Captures
function Captures.new(arguments)
  local root = { number = 0, value = arguments, children = {} }
  return setmetatable({ slots = {}, root = root }, Captures)
end

---The slot of a table's field, or of a function's upvalue.
---@param parent luacl.Slot
---@return luacl.Slot
function Captures:slot(parent, key)
  if parent.children[key] then return parent.children[key] end
  local is_upvalue, number = type(parent.value) == "function", #self.slots + 1
  local value = fetch(parent.value, key, is_upvalue)
  local slot = {
    number = number, parent = parent.number, key = key, is_upvalue = is_upvalue, value = value,
    kind = kind_of(value), name = "c" .. number, children = {},
    label = is_upvalue and getupvalue(parent.value, key) or tostring(key),
  }
  if is_array(value) then slot.dtype, slot.ndim = value.dtype, value.ndim end
  self.slots[number], parent.children[key] = slot, slot
  return slot
end

---Lets go of the values, which a translation must not keep alive.
function Captures:forget()
  self.root.value = nil
  for _, slot in ipairs(self.slots) do slot.value = nil end
end

---The value of each slot, by number, or nil if one is of another kind now.
---@return table?
function Captures:bind(arguments)
  local found = { [0] = arguments }
  for number, slot in ipairs(self.slots) do
    local value = fetch(found[slot.parent], slot.key, slot.is_upvalue)
    if kind_of(value) ~= slot.kind then return nil end
    found[number] = value
  end
  return found
end

return Captures
