-- Inputs that fuzzing once found to go wrong.
local process = require "spec.support.process"

describe("read_csv", function()
  it("reads no further than a short last row when it finds no header #sanitize", function()
    local folder <close> = process.folder()
    local path = folder:write("notes.csv", ("# " .. ("1;"):rep(9999) .. "1\n"):rep(3) .. "#7")
    local code = "local columns, names = cl.read_csv(%q, { separator = ';' }) "
      .. "print(#names, #columns[names[1]])"
    assert.equal("10000\t0\n", process.sanitized("luacl", "-e", code:format(path)))
  end)
end)
