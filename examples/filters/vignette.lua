-- A filter for examples/video_filter.c: darkens the corners, and leaves a trail behind what moves.
local trail

---@param frame luacl.Array height x width x 3
---@return luacl.Array
function filter(frame)
  local height, width = frame.shape[1], frame.shape[2]
  local y = cl.linspace(-1, 1, height, "float32"):reshape { height, 1, 1 }
  local x = cl.linspace(-1, 1, width, "float32"):reshape { width, 1 }
  trail = cl.eval(trail and 0.5 * (trail + frame) or frame)
  return trail * (1 - 0.4 * (x * x + y * y))
end
