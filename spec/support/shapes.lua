-- Forms of Busted's `it` that run a test with other kernels:
--
--   shapes.both(name, body)       here, and again with the GPU-shaped kernels (tag #gpu_shape)
--   shapes.oclgrind(name, body)   under Oclgrind's race and initialisation checks (tag #oclgrind)
--   shapes.all(name, body)        all three; Oclgrind interprets, so keep the arrays small
--
-- The shape is chosen through the environment, so a child Busted loads the same file and runs
-- that one test. A body can therefore use anything in its file. Names are unique within a file.
-- Under LUACL_KERNELS, as in scripts/test's pass for the GPU shape, that needs no child.
local busted = require "busted"
local process = require "spec.support.process"

local shapes = {}

local chosen = os.getenv "LUACL_SPEC_CHOSEN"
local launcher = 'require "busted.runner" { standalone = false }'

local function run_child(prefix, file, name, environment)
  local words = { table.unpack(prefix) }
  for _, word in ipairs { "lua5.4", "-", "--tags=chosen", file } do words[#words + 1] = word end
  environment.LUACL_SPEC_CHOSEN = name
  local result = process.run(words, { environment = environment, input = launcher })
  if result.status ~= 0 or not result.output:find "\n1 passed, 0 failed\n$" then
    error(("the child exited with %d\n%s%s"):format(result.status, result.output, result.errors), 0)
  end
end

-- A GPU runs the GPU shape already, so the child takes the form with no vendor's extensions.
local function run_gpu_shape(file, name)
  run_child({}, file, name, { LUACL_KERNELS = "portable" })
end

-- Oclgrind 21.10 lacks two things that LLVM emits: `freeze`, when it optimises, and a scope marker,
-- when it inlines. Its options aren't part of a cached kernel's key, so the cache starts empty.
local function run_oclgrind(file, name, check)
  local folder <close> = process.folder()
  local log = folder:write("log", "")
  local oclgrind = {
    "oclgrind", "--data-races", check, "--check-api", "--max-errors", 3, "--log", log,
    "--build-options", "-cl-opt-disable -Dalways_inline=noinline",
  }
  local environment = { LUACL_DEVICE = "Oclgrind", LUACL_CACHE_DIR = folder:file "cache" }
  local passed, failure = pcall(run_child, oclgrind, file, name, environment)
  local complaints = process.read(log)
  if complaints ~= "" then error("Oclgrind reports:\n" .. complaints, 0) end
  if not passed then error(failure, 0) end
end

local function define(ways)
  return function(name, body)
    if chosen then return name == chosen and busted.it("#chosen " .. name, body) end
    local file = debug.getinfo(2, "S").source:sub(2)
    if ways.gpu_shape and os.getenv "LUACL_KERNELS" then
      busted.it(name .. " #gpu_shape", body)
    elseif ways.gpu_shape then
      busted.it(name, body)
      busted.it(name .. " #gpu_shape", function() run_gpu_shape(file, name) end)
    end
    if ways.oclgrind then
      busted.it(name .. " #oclgrind", function() run_oclgrind(file, name, ways.oclgrind) end)
    end
  end
end

shapes.both = define { gpu_shape = true }
shapes.oclgrind = define { oclgrind = "--uninitialized" }
shapes.all = define { gpu_shape = true, oclgrind = "--uninitialized" }

-- Oclgrind can't tell what is initialised in a buffer that was uploaded in several parts.
shapes.oclgrind_in_parts = define { oclgrind = "--data-races" }

--- Each side of 2^low, 2^(low + 1), ... 2^high. Every tile's length is a power of two.
function shapes.edges(low, high)
  local lengths = {}
  for power = low, high do
    for length = (1 << power) - 1, (1 << power) + 1 do
      if length > (lengths[#lengths] or -1) then lengths[#lengths + 1] = length end
    end
  end
  return lengths
end

return shapes
