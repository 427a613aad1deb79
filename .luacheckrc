std = "lua54"
max_line_length = 100

-- The luacl program sets this global.
files["examples"] = { read_globals = { "cl" } }
files["examples/filters"] = { globals = { "filter" } }
files["scripts"] = { read_globals = { "cl" } }
files["spec"] = { std = "+busted" }

-- Declarations have no bodies to use their arguments, and nothing reads their tables.
local declarations = { unused_args = false, ignore = { "241" } }
files["lua/luacl/annotations.lua"], files["lua/luacl/annotations"] = declarations, declarations

-- The module gives its own scripts this global.
files["lua/luacl"] = { read_globals = { "raise" } }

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
