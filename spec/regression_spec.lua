-- Inputs that fuzzing once found to go wrong.
local check = require "spec.support.check"
local process = require "spec.support.process"

describe("read_csv", function()
  it("refuses a short last row when it finds no header #sanitize", function()
    local folder <close> = process.folder()
    local path = folder:write("short.csv", ("# " .. ("1;"):rep(999) .. "1\n"):rep(3) .. "7")
    local code = ("print(pcall(cl.read_csv, %q, { separator = ';' }))"):format(path)
    check.mentions(process.sanitized("luacl", "-e", code), "line 4 has 1 cell")
  end)
end)
