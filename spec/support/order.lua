-- Order in plain Lua: NaN comes last in either direction, and equal keys keep their places.
local model = require "spec.support.model"

local order = {}

function order.precedes(a, b, descending)
  if a ~= a or b ~= b then return a == a end
  if descending then return a > b end
  return a < b
end

local function earlier(list, i, j, descending)
  return order.precedes(list[i], list[j], descending)
    or i < j and not order.precedes(list[j], list[i], descending)
end

--- The positions of a list's values in order.
function order.positions(list, descending)
  local positions = model.counting { #list }.values
  table.sort(positions, function(i, j) return earlier(list, i, j, descending) end)
  return positions
end

function order.take(list, positions)
  return model.new({ #positions }, function(n) return list[positions[n]] end).values
end

function order.sorted(list, descending)
  return order.take(list, order.positions(list, descending))
end

--- Raises unless `positions` is what order.positions would give. It takes linear time.
function order.verify(list, positions, descending)
  assert(#positions == #list, "the lengths differ")
  for n, position in ipairs(positions) do
    local before = positions[n - 1]
    if not list[position] or before and not earlier(list, before, position, descending) then
      error(("position %d of %d is wrong: %d"):format(n, #list, position), 2)
    end
  end
end

--- The values for which `wanted(value, position)` holds, and their positions.
function order.filter(list, wanted)
  local values, positions = {}, {}
  for n, value in ipairs(list) do
    if wanted(value, n) then values[#values + 1], positions[#values + 1] = value, n end
  end
  return values, positions
end

return order
