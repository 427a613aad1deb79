-- Runs before any spec, so that the environment is recorded before OpenCL starts.
require "spec.support.process"
