-- The build, for Premake 5 or 4.3. It keeps to the calls that both know. Run it by scripts/build.
local workspace = workspace or solution
local filter = filter or configuration
local function when(name) filter(_G.filter and "configurations:" .. name or name) end

local function contents(file_name)
  local file = io.open(file_name, "rb")
  if not file then return nil end
  local text = file:read("*a")
  file:close()
  return text
end

local function lua_flags(kind)
  return (io.popen("pkg-config " .. kind .. " lua5.4"):read("*a"):gsub("%s+$", ""))
end

-- Each src/kernels/NAME.cl becomes the string lcx_NAME_cl. An unchanged file isn't written again.
local function embed_kernels(output)
  local lines, sources = { '#include "kernels/kernels.h"' }, os.matchfiles("src/kernels/*.cl")
  table.sort(sources)
  for _, source in ipairs(sources) do
    local text = contents(source):gsub('[\\"?]', "\\%0"):gsub("\n", '\\n"\n"')
    lines[#lines + 1] = ('const char lcx_%s_cl[] =\n"%s";'):format(path.getbasename(source), text)
  end
  local text = table.concat(lines, "\n") .. "\n"
  if contents(output) ~= text then
    os.mkdir(path.getdirectory(output))
    local file = assert(io.open(output, "wb"))
    file:write(text)
    file:close()
  end
  return output
end

local function program(name, sources)
  project(name)
  kind "ConsoleApp"
  language "C"
  files(sources)
end

local system_libraries = { "OpenCL", "m", "pthread" }
local sanitizers = "-fsanitize=address,undefined -fno-sanitize-recover=all"

workspace "luacl"
configurations { "release", "sanitize", "strict" }
location "build/make"
includedirs { "include", "src" }
defines { "_XOPEN_SOURCE=700" }
buildoptions { "-std=c11 -fPIC -fno-semantic-interposition -Wall -Wextra -Wshadow -Wno-missing-field-initializers" }
if symbols then symbols "On" else flags { "Symbols" } end
when "release"
targetdir "build/release"
buildoptions { "-O2" }
when "sanitize"
targetdir "build/sanitize"
buildoptions { "-O1 -fno-omit-frame-pointer", sanitizers }
linkoptions { sanitizers }
when "strict" -- for lint; some warnings come only from the optimiser
targetdir "build/strict"
buildoptions { "-O2 -Werror -Wmissing-prototypes -Wstrict-prototypes" }

project "core"
kind "StaticLib"
language "C"
targetname "luacl"
files { embed_kernels("build/make/embedded_kernels.c") }
for _, folder in ipairs {
  "base", "graph", "codegen", "driver", "runtime", "schedule", "array", "algorithm", "io",
} do
  files { "src/" .. folder .. "/*.c" }
end

project "bindings"
kind "StaticLib"
language "C"
targetname "luacl-lua"
files { "src/lua/*.c" }
buildoptions { lua_flags("--cflags") }

-- It takes Lua's own symbols from the interpreter that loads it, and stays loaded, since a
-- driver's threads outlive the state.
project "module"
kind "SharedLib"
language "C"
targetname "luacl"
targetprefix ""
files { "src/lua/*.c" }
buildoptions { lua_flags("--cflags") }
linkoptions { "-Wl,-z,nodelete -Wl,--exclude-libs,ALL" }
links { "core" }
links(system_libraries)

program("cli", { "src/cli/*.c" })
targetname "luacl"
buildoptions { lua_flags("--cflags") }
links { "bindings", "core", lua_flags("--libs-only-l"):match("^%-l(%S+)") }
links(system_libraries)
linkoptions { lua_flags("--libs-only-L") }

-- Programs that use the C core alone.
for _, folder in ipairs { "examples", "spec/programs", "scripts/benchmarks" } do
  for _, source in ipairs(os.matchfiles(folder .. "/*.c")) do
    program(path.getname(folder) .. "-" .. path.getbasename(source), { source })
    links { "core" }
    links(system_libraries)
  end
end
