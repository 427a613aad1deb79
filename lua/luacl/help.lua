-- The catalog's entries as text: one at a time for cl.help, or all for docs/reference.md.
local catalog = require "luacl.catalog"

local help = {}

local WIDTH = 80

---@param type string
local function plain(type) return (type:gsub("luacl%.", "")) end

---Fills lines with the words of `text`. The first starts with `lead`, and the rest line up.
---@param lead string
---@param text string
local function wrap(lead, text)
  local lines, line = {}, lead
  for word in text:gmatch "%S+" do
    if #line > #lead and #line + #word > WIDTH then
      lines[#lines + 1], line = line:sub(1, -2), (" "):rep(#lead)
    end
    line = line .. word .. " "
  end
  lines[#lines + 1] = line:gsub(" +$", "")
  return table.concat(lines, "\n")
end

help.wrap = wrap

---@param entry luacl.catalog.Entry
local function full_name(entry)
  return (entry.owner == "methods" and "cl" or entry.owner) .. entry.joint .. entry.name
end

---@param entry luacl.catalog.Entry
---@param form luacl.catalog.Entry The entry, or one of its overloads.
local function signature(entry, form)
  local list, results = "", {}
  for n, parameter in ipairs(form.parameters or {}) do
    local word = (n > 1 and ", " or "") .. parameter.name
    list = list .. (not parameter.optional and word or (n > 1 and " [" or "[") .. word .. "]")
  end
  for n, result in ipairs(form.results) do
    results[n] = result.name:find "%a" and result.name or plain(result.type)
  end
  local gives = table.concat(results, ", ")
  return full_name(entry) .. (form.parameters and "(" .. list .. ")" or "")
    .. (gives ~= "" and " -> " .. gives or "")
end

---@param entry luacl.catalog.Entry
local function signatures(entry)
  local lines = {}
  for n, overload in ipairs(entry.overloads or {}) do lines[n] = signature(entry, overload) end
  lines[#lines + 1] = signature(entry, entry)
  return lines
end

---The type, with the aliases of choices and options spelled out.
---@param type string
local function expand(type)
  return (type:gsub("luacl%.%w+", function(name)
    local meaning = catalog.aliases[name] or ""
    return (meaning:find '^"[^.]*$' or meaning:find "Options" or meaning:find "^{") and meaning
  end))
end

---Adds a line for each field of the records that a type names, unless they are objects.
---@param lines string[]
---@param type string
local function add_fields(lines, type)
  for name in expand(type):gmatch "luacl%.%w+" do
    local class = catalog.classes[name]
    while class and class.parent ~= "luacl.Methods" do
      for _, field in ipairs(class) do
        lines[#lines + 1] = wrap(("    %-12s "):format(field.name),
          ("%s. %s"):format(plain(expand(field.type)), field.text))
      end
      class = catalog.classes[class.parent]
    end
  end
end

---The manual's shortest example that calls the function.
---@param entry luacl.catalog.Entry
---@return string?
local function find_example(entry)
  local owner = entry.owner == "methods" and "[.:]" or entry.owner == "a" and "%." or nil
  local call = (owner or entry.owner:gsub("%.", "%%.") .. entry.joint:gsub("%.", "%%."))
    .. entry.name .. (entry.parameters and ' ?[({"]' or "%f[^%w_]")
  local best
  for _, example in ipairs(require "luacl.annotated".examples) do
    local ours = example:gsub("%f[%w]math%.%w+", ""):gsub("%f[%w]table%.%w+", "")
    if ours:find(call) and (not best or #example < #best) then best = example end
  end
  return best
end

---@param entry luacl.catalog.Entry
local function describe(entry)
  local lines = signatures(entry)
  local first = entry.owner == "methods" and entry.parameters and entry.parameters[1]
  local method = first and first.name ~= "..."
    and (" Also `%s:%s(...)`."):format(first.name, entry.name)
  lines[#lines + 1] = "\n" .. wrap("", entry.text .. (method or "")) .. "\n"
  for _, parameter in ipairs(entry.parameters or {}) do
    lines[#lines + 1] = wrap(("  %-14s "):format(parameter.name),
      plain(expand(parameter.type)) .. (parameter.text ~= "" and ". " .. parameter.text or ""))
    add_fields(lines, parameter.type)
  end
  for _, result in ipairs(entry.results) do
    local count = #lines
    add_fields(lines, result.type)
    if #lines > count then table.insert(lines, count + 1, "  " .. plain(result.type)) end
  end
  local example = find_example(entry)
  if example then lines[#lines + 1] = "\n" .. example:gsub("[^\n]+", "  %0") end
  return (table.concat(lines, "\n"):gsub("\n\n\n+", "\n\n"):gsub("\n+$", ""))
end

local function overview()
  local names = {}
  for n, entry in ipairs(catalog.entries) do names[n] = full_name(entry):gsub("^cl%.", "") end
  table.sort(names)
  return 'cl.help "NAME" describes one of these; any other word is searched for.\n\n'
    .. wrap("", table.concat(names, " "))
end

---@param word string
local function search(word)
  local lines = {}
  for _, entry in ipairs(catalog.entries) do
    if (full_name(entry) .. " " .. entry.text):lower():find(word:lower(), 1, true) then
      lines[#lines + 1] = wrap(("%-22s "):format(full_name(entry)), entry.text)
    end
  end
  if #lines == 0 then raise(("help: nothing is named or mentions '%s'"):format(word)) end
  return table.concat(lines, "\n")
end

---@param topic string? Such as "sum", "cl.sum", "a:sum" or "random.normal".
---@return string
function help.describe(topic)
  if not topic then return overview() end
  local found, name = {}, topic:match "([%w_]*)%(?%)?$"
  for _, entry in ipairs(catalog.entries) do
    if full_name(entry) == topic or full_name(entry) == "cl." .. topic then
      return describe(entry)
    end
    if entry.name == name then found[#found + 1] = describe(entry) end
  end
  return #found > 0 and table.concat(found, "\n\n") or search(topic)
end

-- The reference

---@param text string
local function cell(text) return (text:gsub("|", "\\|")) end

---@param lines string[]
---@param heading string
---@param wanted fun(entry: luacl.catalog.Entry): boolean
local function add_entries(lines, heading, wanted)
  local rows = {}
  for _, entry in ipairs(catalog.entries) do
    local calls = "`" .. table.concat(signatures(entry), "`<br>`") .. "`"
    if wanted(entry) then
      rows[#rows + 1] = { full_name(entry), ("| %s | %s |"):format(cell(calls), cell(entry.text)) }
    end
  end
  table.sort(rows, function(a, b) return a[1] < b[1] end)
  lines[#lines + 1] = ("\n## %s\n\n| Call | Meaning |\n|---|---|"):format(heading)
  for _, row in ipairs(rows) do lines[#lines + 1] = row[2] end
end

---@param lines string[]
local function add_records(lines)
  local names = {}
  for name, class in pairs(catalog.classes) do
    if #class > 0 and name ~= "luacl.Methods" and class.parent ~= "luacl.Methods" then
      names[#names + 1] = name
    end
  end
  table.sort(names)
  lines[#lines + 1] = "\n## Options and records\n"
  lines[#lines + 1] = "| Record | Field | Type | Meaning |\n|---|---|---|---|"
  for _, name in ipairs(names) do
    for n, field in ipairs(catalog.classes[name]) do
      lines[#lines + 1] = ("| %s | `%s` | `%s` | %s |"):format(n == 1 and plain(name) or "",
        field.name, cell(plain(field.type)), cell(field.text))
    end
  end
end

---@return string
function help.reference()
  local lines = { [[
# Every Lua function

This page lists the names in alphabetical order, and [the manual](lua.md) explains them by topic.
`cl.help "NAME"` prints the same entry with its types and an example. `scripts/reference` makes the
page from the editor annotations in `lua/luacl/`, so change those.]] }
  add_entries(lines, "Functions that are also methods of arrays",
    function(entry) return entry.owner == "methods" end)
  add_entries(lines, "Other functions", function(entry) return entry.owner:find "^cl" ~= nil end)
  add_entries(lines, "Fields and methods of objects",
    function(entry) return entry.owner ~= "methods" and not entry.owner:find "^cl" end)
  add_records(lines)
  return table.concat(lines, "\n") .. "\n"
end

return help
