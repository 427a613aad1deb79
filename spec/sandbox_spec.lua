local check = require "spec.support.check"
local process = require "spec.support.process"

-- Runs the sources under the limits, of which those left out have their defaults. The host device
-- starts soonest, so it serves unless `limits.on_device` says that the device matters.
local function outcomes(limits, sources)
  local output = process.sanitized_with({ LUACL_DEVICE = not limits.on_device and "host" or nil },
    "programs-sandboxed", limits.seconds or 60, limits.builds or 0, limits.lua_bytes or 0,
    limits.array_bytes or 0, table.unpack(sources))
  local found = {}
  for outcome in output:gmatch "([^\0]*)\0" do found[#found + 1] = outcome end
  assert.equal(#sources, #found)
  return found
end

-- Each source must end with this status, and a message that holds `text`.
local function all_end(status, text, limits, sources)
  for n, outcome in ipairs(outcomes(limits, sources)) do
    local expected = outcome:match "^%a+" == status and outcome:find(text, 1, true)
    assert(expected, ("%s\nended as: %s"):format(sources[n], outcome))
  end
end

local function all_pass(sources) all_end("ok", "", {}, sources) end

local function all_time_out(sources)
  all_end("interrupted", "timeout", { seconds = 0.03 }, sources)
end

describe("the sandbox #sanitize #once", function()
  it("has no files, processes, debugging, raw kernels or contexts", function()
    all_pass { [[
      for name in ("io debug package dofile loadfile warn os.execute os.exit os.getenv os.remove \z
        os.rename os.setlocale os.tmpname string.dump cl.load cl.save cl.read_csv cl.write_csv \z
        cl.read_image cl.write_image cl.plot cl.elementwise cl.define cl.program cl.context \z
        cl.use cl.to cl.stream cl.explain"):gmatch "%S+" do
        assert(load("return " .. name)() == nil, name)
      end
      assert(("").dump == nil and require "luacl" == cl)
      assert(not pcall(require, "io") and not pcall(require, "luacl.plot"))
      assert(not pcall(function() return lent.to end) and not pcall(collectgarbage, "stop"))
      assert(select(2, load("\27Lua", "chunk", "b")):find "binary chunk")
      assert(type(getmetatable(lent)) == "string" and type(getmetatable "") == "string")
    ]] }
  end)

  it("has every other function of the module", function()
    local function names(...)
      local code = "for name in pairs(cl) do print(name) end"
      return process.output { process.luacl_path, "-e", code, ... }
    end
    local kept, withheld = "\n" .. names "--sandbox", {}
    for name in names():gmatch "%S+" do
      if not kept:find("\n" .. name .. "\n") then withheld[#withheld + 1] = name end
    end
    table.sort(withheld)
    assert.equal("context define devices elementwise explain help load platforms plot program \z
      read_csv read_image save stats stream to use write_csv write_image",
      table.concat(withheld, " "))
  end)

  it("refuses every way of writing to a lent array", function()
    all_end("error", "read-only", {}, {
      "lent[1] = 5", "lent:assign(0)", "lent:flip():slice(1, 2)[1] = 5", "lent[lent:gt(3)] = 0",
      "lent[cl.array { 2 }] = 0", "lent:scatter_add({ 1 }, 1)", "lent:reshape { 10, -1 }.T[2] = 0",
      "lent:expand_dims(1):squeeze()[{ {} }] = 1", "cl.atomic_add(lent, 1, 1)",
      "cl.parallel_for(1, 9, function(n) lent[n] = 0 end)",
    })
    all_pass { "local own = lent:copy() own[1] = 5 assert(own[1] == 5)", "lent:flatten()[2] = 0" }
  end)

  it("runs expressions and compiled functions, and keeps their indices in range", function()
    all_pass { [[
      local own = cl.expr("2 * x", { x = lent })
      cl.parallel_for(1, #own, function(n) own[n] = own[n] + lent[n] end)
      assert(cl.fn(function(x) return x + 1 end)(own)[4] == 10)
    ]] }
    all_end("error", "out of range", {}, {
      "local a = lent:copy() cl.parallel_for(1, #a + 1, function(n) a[n] = 0 end)",
      "local a = lent:slice(1, 5) cl.fn(function(n) return a[n + 1] end)(lent):sum()",
    })
  end)

  it("keeps a script's text out of its kernels", function()
    all_end("error", '*/"; }', {}, { [[
      string.format, string.gsub = error, error
      load([=[return cl.fn(function(x) assert(x < 0, '*/"; }\n#error') return x end)]=],
        '=*/"; }\n#error')()(lent):sum()
    ]] })
  end)

  it("keeps one script's globals and libraries from the next", function()
    all_pass {
      "secret, string.upper, cl.zeros, cl.random.seed = 1, nil, nil, nil",
      "assert(not secret and string.upper and cl.zeros and cl.random.seed)",
    }
  end)

  it("survives tables and calls that nest without end", function()
    all_end("error", "nested more than 8 deep", {}, {
      "local t = {} t[1] = t cl.array(t)", "local t = { lent } t[2] = t cl.array(t)",
      "local t = { lent } for _ = 1, 1e4 do t = { lent, t } end cl.concat(t)",
    })
    all_end("error", "overflow", { lua_bytes = 1 << 28 }, {
      "local function f() return 1 + f() end f()",
      "local function f() return (('x'):gsub('x', f)) end f()",
      "local function f() return (coroutine.wrap(f)()) end f()",
      "local function f() return (cl.timeit(f)) end f()",
      "assert(load(('('):rep(1e5)))",
    })
  end)

  it("runs a finaliser once, and never inside a function of the module", function()
    all_pass { [[
      local calls, a = 0, cl.array { 1, 2 }
      local counted = { __gc = function() calls = calls + 1 a:free() end }
      for _ = 1, 100 do setmetatable({}, counted) end
      a = cl.array { 1, 2 }
      for _ = 1, 2000 do assert(#cl.concat { a, { 3 } } == 3) end
      collectgarbage()
      collectgarbage()
      assert(calls == 100 and counted.__gc)
    ]] }
  end)
end)

describe("the time limit #sanitize #once", function()
  local spin = "local function spin() while true do end end "

  it("ends loops, whatever catches the error", function()
    all_time_out {
      "while true do end", "::again:: goto again", "local function f() return f() end f()",
      spin .. "while true do pcall(spin) end", spin .. "while true do xpcall(spin, spin) end",
      spin .. "pcall(spin)", spin .. "xpcall(error, spin)", spin .. "while true do load(spin) end",
      spin .. "local function f() pcall(f) pcall(f) end f()",
      spin .. "error(setmetatable({}, { __tostring = spin }))",
      spin .. "local _ <close> = setmetatable({}, { __close = spin }) spin()",
    }
  end)

  it("holds in coroutines", function()
    local closing = "local _ <close> = setmetatable({}, { __close = spin }) "
    all_time_out {
      spin .. "coroutine.wrap(spin)()",
      spin .. "while true do coroutine.resume(coroutine.create(spin)) end",
      spin .. "coroutine.wrap(function() " .. closing .. "spin() end)()",
      spin .. "local co = coroutine.create(function() " .. closing .. "coroutine.yield() end) "
        .. "coroutine.resume(co) coroutine.close(co)",
    }
  end)

  it("holds in finalisers", function()
    all_time_out {
      spin .. "setmetatable({}, { __gc = spin }) collectgarbage()",
      spin .. "local m = { __gc = true } setmetatable({}, m) m.__gc = spin collectgarbage()",
      "local m = {} function m.__gc(t) setmetatable(t, m) end setmetatable({}, m) "
        .. "while true do collectgarbage() end",
    }
    all_pass { "kept = setmetatable({}, { __gc = error })" }
    all_end("ok", "", { seconds = 0.3 }, { spin .. "kept = setmetatable({}, { __gc = spin })" })
  end)

  it("holds in string and table functions", function()
    local long = "local t = setmetatable({}, { __len = function() return 1 << 60 end }) "
    all_time_out {
      "('a'):rep(60):find(('a?'):rep(60) .. 'b')", "('a'):rep(1e5):match '.-.-.-b'",
      "('a'):rep(1e5):gsub('a*a*b', '')", "('('):rep(1e6):gmatch '%b()'()",
      "while true do string.rep('', 1 << 62) end", "table.move({}, 1, 1 << 62, 2)",
      long .. "table.insert(t, 1, 0)", long .. "table.remove(t, 1)",
      "table.concat(setmetatable({}, { __index = table.concat }), '', 1, 1 << 62)",
      "table.sort(setmetatable({}, { __len = function() return 1 << 30 end, __index = rawlen, "
        .. "__newindex = rawlen }))",
      "load(('x = 1 '):rep(4e6))", "load(os.time)",
    }
  end)

  it("holds while tables that share their rows are read", function()
    local rows = "local function rows(x) local t = {} for n = 1, 999 do t[n] = x end return t end "
    all_time_out {
      rows .. "cl.array(rows(rows(rows(1))))", rows .. "cl.array(rows(rows(rows(rows {}))))",
    }
  end)
end)

describe("the time limit, on the device, #sanitize", function()
  it("holds over huge lazy arrays, and work that is only queued", function()
    all_end("interrupted", "timeout", { seconds = 0.03, on_device = true }, {
      "cl.arange(1 << 50):sum()", "cl.arange(1 << 50):lt(0):nonzero()",
      "cl.arange(1 << 50):histogram(4, 0, 1)",
      "local x = cl.arange(1 << 24) for _ = 1, 1e6 do (x % 7):sum(1):eval() end",
    })
  end)

  it("holds in compiled loops", function()
    local endless = "function(n) while n >= 0 do n = n % 7 end return n end"
    all_end("interrupted", "timeout", { seconds = 0.2, on_device = true }, {
      "cl.fn(" .. endless .. ")(lent):sum()",
      "local a = lent:copy() cl.parallel_for(1, 9, function(n) while a[n] >= 0 do end end)",
      "cl.arange(1 << 40):reduce(function(a, b) for _ = 1, 4000 do a = a * 3 % 7 end "
        .. "return a + b end, 0)",
      "local a = lent:copy() cl.parallel_for(1, 1 << 50, function(n) a[1] = n end)",
    })
  end)
end)

describe("the limits on memory and builds #sanitize #once", function()
  it("bound Lua's memory", function()
    all_end("memory", "Lua memory limit is 2 MiB", { lua_bytes = 2 << 20 }, {
      "local t = {} for n = 1, math.huge do t[n] = {} end", "('x'):rep(1 << 30)",
      "local s = 'x' while true do s = s .. s end", "cl.zeros(1e9):tobytes()",
      "cl.zeros { 1e9, 0 }:totable()", "local function f() return 1 + f() end f()",
      "local t = {} for n = 1, math.huge do t[n] = coroutine.create(print) end",
    })
  end)

  it("bound the memory of arrays, and of pending expressions", function()
    all_end("memory", "array memory limit of 4.0 MiB", { array_bytes = 4 << 20 }, {
      "cl.zeros(1e6):eval()", "cl.zeros(1e8)[1] = 1", "cl.arange(1e9):sort()",
      "local t = {} for n = 1, math.huge do t[n] = cl.frombytes(('x'):rep(1e5), 'uint8') end",
      "local t = {} for n = 1, math.huge do t[n] = lent + n end",
      "local t = {} for n = 1, math.huge do t[n] = lent.T end",
      "lent:histogram(1 << 29, 0, 1)", "lent:rep(1 << 12):eval()",
    })
  end)

  it("don't count arrays that are garbage", function()
    all_end("ok", "", { array_bytes = 4 << 20 },
      { "for _ = 1, 200 do cl.frombytes(('x'):rep(1e6), 'uint8') end" })
  end)

  it("bound the kernels that a call builds", function()
    all_end("interrupted", "limit of 2 kernel builds", { builds = 2 },
      { "for n = 1, 9 do local x = lent for _ = 1, n do x = ~x end x:eval() end" })
  end)
end)

-- Lua's own functions are the reference.
describe("the sandbox's standard functions #once", function()
  local function agree(code)
    assert.equal(process.output { process.luacl_path, "-e", code },
      process.output { process.luacl_path, "--sandbox", "--timeout=60", "-e", code })
  end

  it("match patterns as Lua's do", function()
    agree [==[
      local pieces = { "a", "b", ".", "%a", "%D", "%s", "[ab]", "[^a]", "[a-c%d]", "[]]", "*",
        "+", "-", "?", "(", ")", "()", "(a)", "(.-)", "%1", "%b()", "%f[%w]", "^", "$", "%", "[",
        "\0", "%." }
      local letters = { "a", "a", "b", "c", "1", " ", "(", ")", "]", ".", "\0", "^" }
      local function joined(list, most)
        local text = ""
        for _ = 1, math.random(0, most) do text = text .. list[math.random(#list)] end
        return text
      end
      local function all(...)
        local found = {}
        for first, second in string.gmatch(...) do found[#found + 1] = first .. (second or "") end
        return table.concat(found, "|")
      end
      local function show(worked, ...) print(worked, worked and ... or "", select(2, ...)) end
      local replacements = { "<%0>", "%1%%", "%2", "%", { a = 1, b = false }, string.upper }
      math.randomseed(1)
      for _ = 1, 5000 do
        local text, pattern, start = joined(letters, 9), joined(pieces, 5), math.random(-11, 11)
        show(pcall(string.find, text, pattern, start, math.random(9) == 1))
        show(pcall(string.match, text, pattern))
        show(pcall(all, text, pattern, start))
        show(pcall(string.gsub, text, pattern, replacements[math.random(6)], math.random(-1, 9)))
      end
    ]==]
  end)

  it("treat tables, coroutines and chunks as Lua's do", function()
    agree [[
      local t = setmetatable({ 3, 1, 2 }, {})
      table.sort(t)
      table.insert(t, 2, 9)
      print(table.move(t, 1, 3, 2) == t, table.remove(t, 1), table.concat(t, ","), table.unpack(t))
      local co = coroutine.wrap(function(...) return pcall(coroutine.yield, ...) end)
      print(co(1, 2), co(3))
      print(coroutine.resume(coroutine.create(error), "bare", 0))
      print(xpcall(error, function(e) return e .. "!" end, "oops", 0))
      print(load("return x", "chunk", "t", { x = 4 })(), load("return ...")(5), load "x =")
      print(("ab"):rep(3, "-"), (""):rep(5), pcall(setmetatable, 1, {}))
    ]]
  end)
end)

describe("the luacl program's limits #once", function()
  local function run(...) return process.run { process.luacl_path, ... } end

  it("run a script with its arguments in the sandbox", function()
    local folder <close> = process.folder()
    local script = folder:write("main.lua", "print(cl.array { 5 }[1], arg[1], io, ...)")
    assert.same({ status = 0, output = "5\ta\tnil\ta\n", errors = "" },
      run("--sandbox", script, "a"))
    local result = run("--sandbox", folder:write("binary.lua", string.dump(load "")))
    assert.equal(1, result.status)
    check.mentions(result.errors, "binary chunk")
  end)

  it("stop a script at the timeout, with or without the sandbox", function()
    for _, result in ipairs {
      run("--sandbox", "--timeout", 0.2, "-e", "print(not io) while true do end"),
      run("--timeout=0.2", "-e", "print(not not io) while true do end"),
      run("--timeout=0.2", "-e", "print(true) xpcall(error, function() repeat until false end)"),
    } do
      assert.same({ 1, "true\n" }, { result.status, result.output })
      check.mentions(result.errors, "timeout")
    end
  end)

  it("refuse a timeout that is no positive number", function()
    for _, seconds in ipairs { "0", "-1", "soon", "nan", "" } do
      check.mentions(run("--timeout", seconds, "-e", "").errors, "--timeout needs", "usage:")
    end
  end)
end)
