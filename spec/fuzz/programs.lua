-- Checks random programs against the plain-Lua twins. scripts/fuzz runs it.
--   luacl spec/fuzz/programs.lua FIRST LAST [LARGEST]    those of these seeds; shrinks what fails
--   luacl spec/fuzz/programs.lua -                       the one on standard input
local cl = require "luacl"
local generate = require "spec.fuzz.generator"
local process = require "spec.support.process"
local trial = require "spec.fuzz.trial"

if arg[1] == "-" then
  local lines = {}
  for line in io.lines() do lines[#lines + 1] = line end
  local fault = trial.fault(lines)
  print(fault or "passed")
  os.exit(not fault)
end

-- A process of its own can crash, and starts with nothing left over from other programs.
local function fault_apart(lines)
  local result = process.run({ arg[-1], arg[0], "-" }, { input = table.concat(lines, "\n") })
  if result.status == 0 then return nil end
  return ("exit status %d: %s%s"):format(result.status, result.output, result.errors)
end

local first, last, largest = tonumber(arg[1]), tonumber(arg[2]), tonumber(arg[3] or "")
local failures = 0
io.stdout:setvbuf "line"
for seed = first, last do
  local lines = generate(seed, largest)
  local fails = first == last and fault_apart or trial.fault
  io.stderr:write(seed, "\n")
  if fails(lines) then
    failures = failures + 1
    lines = trial.shrink(lines, fails)
    print(("-- seed %d: %s\n%s\n"):format(seed, fails(lines), table.concat(lines, "\n")))
  end
end
print(("%d programs on %s, %d failed"):format(last - first + 1, cl.device().name, failures))
os.exit(failures == 0)
