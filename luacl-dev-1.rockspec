-- The Lua module. In a checkout: luarocks --lua-version 5.4 make
rockspec_format = "3.0"
package = "luacl"
version = "dev-1"
source = { url = "git+file://." }

description = {
  summary = "Lazy, fused array computing on GPUs and CPUs",
  detailed = "NumPy-style arrays whose expressions are compiled into OpenCL kernels.",
  license = "MIT",
  labels = { "array", "gpu", "math", "opencl" },
}

supported_platforms = { "unix" }
dependencies = { "lua ~> 5.4" }

build = {
  type = "command",
  build_command = "CPPFLAGS='-I$(LUA_INCDIR)' scripts/build release module",
  install = { lib = { luacl = "build/release/luacl.so" } },
  copy_directories = { "docs" },
}
