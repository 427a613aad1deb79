std = "lua54"
max_line_length = 100

-- The luacl program sets this global.
files["examples"] = { read_globals = { "cl" } }
files["examples/filters"] = { globals = { "filter" } }
files["scripts"] = { read_globals = { "cl" } }
files["spec"] = { std = "+busted" }

-- Declarations have no bodies to use their arguments.
files["lua/luacl/annotations.lua"] = { unused_args = false }

files["premake5.lua"] = {
  std = "min",
  read_globals = {
    "buildoptions", "configuration", "configurations", "defines", "files", "filter", "flags",
    "includedirs", "kind", "language", "linkoptions", "links", "location", "path", "project",
    "solution", "symbols", "targetdir", "targetname", "targetprefix", "workspace",
    os = { fields = { "matchfiles", "mkdir" } },
    table = { fields = { "join" } },
  },
}
