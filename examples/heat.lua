-- The heat equation on a square plate whose edges are held at zero, by explicit finite differences.
--   luacl examples/heat.lua [SIDE [STEPS]]
local cl = require "luacl"

local side, steps = tonumber(arg[1] or 129), tonumber(arg[2] or 2000)
local rate = 0.2 -- diffusivity * time step / spacing^2; the scheme is stable up to 0.25

-- The plate starts as one arch of a sine in each direction, whose exact decay is known.
local arch = cl.sin(cl.linspace(0, math.pi, side, "float32"))
local plate = arch:expand_dims(2) * arch

local before, inside, after = { 1, -3 }, { 2, -2 }, { 3, -1 }
local interior = plate[{ inside, inside }] -- a view: writing it writes the plate

for _ = 1, steps do
  local neighbours = plate[{ before, inside }] + plate[{ after, inside }]
    + plate[{ inside, before }] + plate[{ inside, after }]
  interior:assign(interior + rate * (neighbours - 4 * interior))
end

local exact = math.exp(-2 * rate * steps * (math.pi / (side - 1)) ^ 2)
print(("peak temperature after %d steps: %.4f"):format(steps, plate:max()))
print(("exact solution: %.4f"):format(exact))
