-- Computes 2x + sin(y) in one kernel, with no array for 2x or for sin(y).
--   luacl examples/fused.lua                      on data of its own
--   luacl examples/fused.lua X.npy Y.npy OUT.npy  on yours
local cl = require "luacl"

local function formula(x, y) return 2 * x + cl.sin(y) end

if #arg == 3 then
  cl.save(arg[3], formula(cl.load(arg[1]), cl.load(arg[2])))
elseif #arg == 0 then
  local z = formula(cl.linspace(0, 1, 1e6, "float32"), cl.linspace(0, math.pi / 2, 1e6, "float32"))
  print(z) -- nothing has run until now
  print(("%d kernel launch on %s"):format(cl.stats().launches, cl.device().name))
else
  io.stderr:write "usage: luacl fused.lua [X.npy Y.npy OUT.npy]\n"
  os.exit(1)
end
