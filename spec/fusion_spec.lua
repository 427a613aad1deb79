local cl = require "luacl"
local check = require "spec.support.check"
local model = require "spec.support.model"
local shapes = require "spec.support.shapes"

local function fractions(shape)
  return model.noise(shape, -999, 999):map(function(v) return v / 512 end)
end

describe("fusion", function()
  shapes.all("runs an expression as one kernel, and only when it is read", function()
    local values = fractions { 5000 }
    local x, z = values:array(), nil
    assert.equal(0, check.spent(function() z = 2 * x + cl.sin(x) * cl.exp(-x) end).launches)
    assert.equal(1, check.spent(function() z:eval() end).launches)
    check.same(z, values:map(function(v) return 2 * v + math.sin(v) * math.exp(-v) end), 1e-14)
  end)
end)
