-- k-means clustering by Lloyd's algorithm, on points scattered around four known centres.
--   luacl examples/kmeans.lua [POINTS]
local cl = require "luacl"

local count = tonumber(arg[1] or 100000)
local truth = cl.array({ { -4, -4 }, { -3, 5 }, { 4, -2 }, { 6, 6 } }, "float32")

cl.random.seed(1)
local points = truth[cl.random.integers(1, #truth, count)]
  + cl.random.normal({ count, 2 }, "float32")

-- The points x centres x coordinates array of differences is never stored.
local function squared_distances(centres) return ((points:expand_dims(2) - centres) ^ 2):sum(3) end

local function cluster_means(labels, clusters)
  local members = labels:expand_dims(2):eq(cl.arange(1, clusters + 1))
  local totals = (members:expand_dims(3) * points:expand_dims(2)):sum(1)
  return totals / members:astype "float32":sum(1):expand_dims(2)
end

-- Each starting centre is the point farthest from those before it.
local centres = points[1]:broadcast_to(truth.shape):copy()
for k = 2, #centres do centres[k] = points[squared_distances(centres):min(2):argmax()] end

for iteration = 1, 100 do
  local previous = centres
  centres = cluster_means(squared_distances(centres):argmin(2):eval(), #centres):eval()
  if cl.allclose(centres, previous) then
    print(("converged after %d iterations"):format(iteration))
    break
  end
end

for _, centre in ipairs(centres) do print(("centre: %5.2f %5.2f"):format(centre[1], centre[2])) end
