-- Runs the Lua examples of the manual's pages, and compares what they print with their `-->` notes.
local process = require "spec.support.process"

local function words(text) return (text:gsub("%s+", " "):gsub("^ ", ""):gsub(" $", "")) end

local function check_page(page)
  local script, expected = {}, {}
  for block in process.read(page):gmatch "```lua\n(.-)```" do
    script[#script + 1] = "do\n" .. block .. "end"
    for shown in block:gmatch "%-%->([^\n]*)" do expected[#expected + 1] = shown end
  end
  local folder <close> = process.folder()
  local output = process.output {
    "sh", "-c", 'program=$PWD/$1 && cd "$2" && "$program" "$3"', "sh", process.luacl_path,
    folder.path, folder:write("page.lua", table.concat(script, "\n")),
  }
  assert.equal(words(table.concat(expected, " ")), words(output))
end

describe("the examples in the manual", function()
  for _, page in ipairs {
    "docs/algorithms.md", "docs/numerics.md", "docs/files.md", "docs/kernels.md",
    "docs/streaming.md",
  } do
    it("are true in " .. page, function() check_page(page) end)
  end
end)

describe("docs/reference.md #toolchain", function()
  it("is what scripts/reference makes of the annotations", function()
    local made = process.output { "scripts/reference", "-" }
    assert(made == process.read "docs/reference.md", "it is out of date: run scripts/reference")
  end)
end)
