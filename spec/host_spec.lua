local cl = require "luacl"
local check = require "spec.support.check"
local process = require "spec.support.process"

local sum = "print((cl.array { 1, 2 } + 1)[2])"

-- The variables of a machine that has no OpenCL driver, and `others`.
local function without_opencl(folder, others)
  local environment = others or {}
  process.output { "mkdir", "-p", folder:file "vendors" }
  environment.OCL_ICD_VENDORS, environment.OCL_ICD_FILENAMES = folder:file "vendors", false
  environment.LUACL_DEVICE = environment.LUACL_DEVICE or false
  return environment
end

local function program(folder, name, script)
  process.output { "chmod", "+x", folder:write(name, "#!/bin/sh\n" .. script .. "\n") }
  return folder:file(name)
end

describe("the host device", function()
  it("is listed last, and chosen by its type", function()
    local devices = cl.devices()
    assert.equal("host", devices[#devices].type)
    local chosen = process.luacl("print(cl.device().type)", { LUACL_DEVICE = "host" })
    assert.equal("host\n", chosen.output)
  end)

  it("runs the README's example where there is no OpenCL driver", function()
    local folder <close> = process.folder()
    local example = process.read "README.md":match "```lua\n(.-)```"
    local shown = {}
    for line in example:gmatch "%-%-> ([^\n]*\n)" do shown[#shown + 1] = line end
    assert.same({ status = 0, output = table.concat(shown) .. "host\t1\n", errors = "" },
      process.luacl(example .. "print(cl.device().type, #cl.devices())", without_opencl(folder)))
  end)

  it("tells a terminal, once, how to get a GPU driver, unless it was chosen", function()
    local folder <close> = process.folder()
    local function notices(environment)
      local command = process.luacl_path .. " -e 'cl.context() cl.context()'"
      local output = process.output({ "script", "-qec", command, "/dev/null" },
        { environment = without_opencl(folder, environment) })
      return select(2, output:gsub("OpenCL driver", ""))
    end
    assert.same({ 1, 0 }, { notices {}, notices { LUACL_DEVICE = "host" } })
  end)

  it("starts no thread for small work", function()
    local folder <close> = process.folder()
    local output = process.luacl([[
      for _, size in ipairs { 1000, 1e7 } do
        assert(cl.arange(size):sum() == size * (size - 1) / 2)
        print(io.open "/proc/self/status":read "a":match "Threads:%s*(%d+)" + 0 > 1)
      end]], without_opencl(folder)).output
    local devices = cl.devices()
    assert.equal(("false\n%s\n"):format(devices[#devices].compute_units > 1), output)
  end)
end)

describe("the host's compiler", function()
  local function run(folder, code, environment)
    environment.LUACL_DEVICE, environment.LUACL_CACHE_DIR = "host", folder:file "cache"
    return process.luacl(code, environment)
  end

  it("is named when it is missing or fails", function()
    local folder <close> = process.folder()
    local broken = program(folder, "broken", "echo out of ink >&2; exit 1")
    for message, environment in pairs {
      ["needs a C compiler"] = { PATH = folder.path, LUACL_CC = false },
      ["LUACL_CC is 'absent'"] = { LUACL_CC = "absent" },
      ["out of ink"] = { LUACL_CC = broken },
    } do
      local result = run(folder, sum, environment)
      assert.equal(1, result.status)
      check.mentions(result.errors, message)
    end
  end)

  it("runs again only if it has changed, or others can write to the cache", function()
    local folder <close> = process.folder()
    local script = ('echo >>"%s"; exec cc "$@"'):format(folder:file "log")
    local compiler = program(folder, "a name; no shell $takes", script)
    local function compiles()
      local log = folder:write("log", "")
      assert.equal("3\n", run(folder, sum, { LUACL_CC = compiler }).output)
      return process.read(log) ~= ""
    end
    assert.same({ true, false }, { compiles(), compiles() })
    process.write(compiler, process.read(compiler) .. "# a new version\n")
    assert.same({ true, false }, { compiles(), compiles() })
    process.output { "find", folder:file "cache", "-type", "f", "-exec", "chmod", "o+w", "{}", "+" }
    assert.same({ true, false }, { compiles(), compiles() })
    process.output { "chmod", "g+w", folder:file "cache" }
    assert.same({ true, true }, { compiles(), compiles() })
  end)

  it("may be gcc or clang, for the same bits", function()
    local folder <close> = process.folder()
    local code = [[
      cl.random.seed(1)
      local x = cl.random.uniform(99, "float32")
      local y = x:sin() + x:exp() % 0.3 + (x * 1e6):astype "int64" // 7
      print(("%a %a"):format(y:cumsum()[-1], y:var()))]]
    local first = run(folder, code, { LUACL_CC = "clang" })
    assert.same({ 0, "" }, { first.status, first.errors })
    assert.same(first, run(folder, code, { LUACL_CC = "gcc" }))
  end)
end)
