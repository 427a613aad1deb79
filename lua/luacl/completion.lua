-- Completing names at the prompt. It runs none of the user's code, not even a metamethod.
local cl = require "luacl"

local completion = {}

local SOME_ARRAY = {}

---The fields and methods of a value, by name.
---@param value any
---@return table
local function members(value)
  local found = {}
  if rawequal(value, SOME_ARRAY) or cl.is_array(value) then
    for _, entry in ipairs(require "luacl.catalog".entries) do
      if entry.owner == "methods" then found[entry.name] = cl[entry.name] end
      if entry.owner == "a" then found[entry.name] = entry.name == "T" and value or true end
    end
    return found
  end
  for _ = 1, 10 do
    for key, member in next, type(value) == "table" and value or {} do
      if type(key) == "string" and found[key] == nil then found[key] = member end
    end
    local metatable = debug.getmetatable(value)
    value = metatable and rawget(metatable, "__index")
  end
  return found
end

---@param globals table
---@param path string Such as "", "cl.random." or "x:".
---@param start string
---@return string[]
local function find_matches(globals, path, start)
  local names, matches = members(globals), {}
  for name in path:gmatch "[%w_]+" do names = members(names[name]) end
  for name, member in pairs(names) do
    local fits = path:sub(-1) ~= ":" or type(member) == "function"
    if fits and name:find "^[%a_][%w_]*$" and name:sub(1, #start) == start then
      matches[#matches + 1] = name
    end
  end
  table.sort(matches)
  return matches
end

---What to add to a line, or nil within a string. If that is nothing, it lists the choices too.
---@param globals table
---@param line string The text before the cursor.
---@return string? addition
---@return string? choices
function completion.complete(globals, line)
  if line:gsub("\\.", ""):gsub("([\"']).-%1", ""):find "[\"']" then return nil end
  local path, start = line:match "[%w_.:]*$":gsub("^.*%.%.", ""):match "^(.-)([%w_]*)$"
  -- The value of a call or an index is most often an array.
  if path:find "^[.:]" then globals, path = { array = SOME_ARRAY }, "array" .. path end
  local matches = find_matches(globals, path, start)
  if #matches == 0 then return "" end
  local first, last, shared = matches[1], matches[#matches], #start
  while shared < #first and first:byte(shared + 1) == last:byte(shared + 1) do
    shared = shared + 1
  end
  local choices = #matches > 1 and require "luacl.help".wrap("", table.concat(matches, " ")) or nil
  return first:sub(#start + 1, shared), choices
end

return completion
