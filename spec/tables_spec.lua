local check = require "spec.support.check"
local process = require "spec.support.process"

describe("files from C", function()
  it("go through each format, clean under the sanitizers #sanitize", function()
    local folder <close> = process.folder()
    check.mentions(process.sanitized("programs-tables", folder.path), table.concat({
      "Oslo", "=1+2", "a;b", "column 'site' holds text",
      "there is no column 'depth' among 'site', 'level'", "{ 0.5,  2.0, -1.0} float64",
      "read_csv: sites.csv: line 2, column 'level': '0,5' doesn't fit in int8; "
        .. "give another type in `types`",
      "{ 0.5,  2.0, -1.0} float32", "load: levels.npz: it has no array 'x'", "{{97, 98}} uint8",
      "read_image: sites.csv: not a PNG file",
    }, "\n"), "Levels", "***")
  end)

  it("cost a program that uses none of them no library #toolchain", function()
    local function needs(name) return process.output { "nm", "-u", "build/release/" .. name } end
    check.mentions(needs "programs-tables", " zip_open", " csv_parse", " png_read_info")
    local plain = needs "examples-fused"
    for _, prefix in ipairs { " zip_", " csv_", " png_", " readline" } do
      assert.is_nil(plain:find(prefix, 1, true))
    end
  end)
end)
