-- Runs before any spec, so that the environment is recorded before OpenCL starts.
require "spec.support.process"

-- The host device leaves out what is tagged as needing OpenCL.
if require("luacl").device().type == "host" then
  local function needs_no_opencl(name)
    return nil, not (name:find "#opencl" or name:find "#gpu_shape" or name:find "#oclgrind")
  end
  for _, block in ipairs { "describe", "it" } do
    require("busted").subscribe({ "register", block }, needs_no_opencl, { priority = 1 })
  end
end
