local cl = require "luacl"
local check = require "spec.support.check"
local process = require "spec.support.process"

local function piped(input, ...)
  return process.run({ process.luacl_path, "-i", ... }, { input = input })
end

-- Types each string at a terminal, once the prompt for it has appeared.
local function typed(keys, history)
  local terminal = "build/release/programs-terminal"
  return process.output({ terminal, process.luacl_path, table.unpack(keys) },
    { environment = { LUACL_HISTORY = history or "", TERM = "dumb", EDITRC = "/dev/null" } })
end

local function help(topic)
  local print, text = _G.print, nil
  _G.print = function(printed) text = printed end
  local succeeded, message = pcall(cl.help, topic)
  _G.print = print
  return succeeded and text or error(message, 0)
end

describe("the prompt", function()
  it("prints the values of expressions, keeps the first as _, and runs statements", function()
    local result = piped("x = cl.array { 1, y }\nx, #x\n_[2] * 3\n", "-e", "y = 2")
    assert.same({ 0, "" }, { result.status, result.errors })
    check.mentions(result.output, "{1, 2} int64\t2\n", "6\n")
  end)

  it("reads on while a statement or an expression is unfinished", function()
    check.mentions(piped "for n = 1, 2 do\nprint(n * 11)\nend\n#{ 1,\n2, 3 } * 100\n".output,
      "11\n22\n", "300\n")
  end)

  it("reports an error or a lost local, and goes on", function()
    local result = piped "error 'first'\nx = = 1\nerror {}\nlocal z = 1\ncl.take({ 1 }, 2)\n6 * 7\n"
    check.mentions(result.errors, "stdin:1: first", "unexpected symbol", "table", "local",
      "out of range")
    check.mentions(result.output, "42\n")
    assert.equal(0, result.status)
  end)

  it("has no limits, and says so", function()
    check.mentions(piped("", "--sandbox").errors, "luacl: ", "--sandbox")
  end)

  it("completes globals, the module's names and an array's methods", function()
    local output = typed {
      "values = cl.arra\t { 2, 4 }\n", "valu\t:slice(2):ite\t() * 1000 + _G.values.nd\t\n",
    }
    check.mentions(output, "4001")
    check.mentions(typed { "cl.random.\t", "\21\n" }, "exponential integers normal")
  end)

  it("drops a line at Ctrl-C", function()
    local output = typed { "for n = 1, 2 do\n", "\3", "6 * 7\n" }
    check.mentions(output, "42")
  end)

  it("remembers lines from one run to the next", function()
    local folder <close> = process.folder()
    typed({ "111 * 111\n" }, folder:file "history")
    check.mentions(typed({ "\16\n" }, folder:file "history"), "12321")
  end)
end)

describe("cl.help", function()
  it("prints a function's signature, meaning, options and an example", function()
    local text = help "sum"
    check.mentions(text, "cl.sum(a [, options]) -> Array|number", "64 bits", "keepdims", "-->")
    for _, topic in ipairs { "cl.sum", "a:sum", cl.sum } do assert.equal(text, help(topic)) end
    check.mentions(help(cl.random.normal), "cl.random.normal(shape [, dtype])")
  end)

  it("searches for any other word", function()
    check.mentions(help "Euclidean", "cl.norm")
    check.mentions(help(), "read_csv", "random.seed")
    check.raises(function() help "xyzzy" end, "help", "'xyzzy'")
    check.raises(function() help(print) end, "help", "function")
  end)

  it("has an entry for every function", function()
    local listed, absent = help():gsub("%s+", " ") .. " ", {}
    for prefix, functions in pairs { [""] = cl, ["random."] = cl.random } do
      for name, value in pairs(functions) do
        if type(value) == "function" and not listed:find(" " .. prefix .. name .. " ", 1, true) then
          absent[#absent + 1] = prefix .. name
        end
      end
    end
    assert.same({}, absent)
  end)
end)
