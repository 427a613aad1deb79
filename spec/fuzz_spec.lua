local cl = require "luacl"
local check = require "spec.support.check"
local generate = require "spec.fuzz.generator"
local process = require "spec.support.process"
local shapes = require "spec.support.shapes"
local trial = require "spec.fuzz.trial"
local twin = require "spec.fuzz.twin"

local function agrees(lines)
  local fault = trial.fault(lines)
  assert(not fault, ("%s\n%s"):format(fault, table.concat(lines, "\n")))
end

-- Nearly all the time goes into building kernels. scripts/fuzz runs more.
describe("random programs agree with their twins", function()
  shapes.both("on this device", function()
    for seed = 1, cl.device().type == "cpu" and 3 or 12 do agrees(generate(seed, 2000)) end
  end)

  it("on a small GPU, with no races or stray accesses #oclgrind", function()
    local folder <close> = process.folder()
    local log = folder:write("log", "")
    local output = process.output({
      "oclgrind", "--data-races", "--check-api", "--max-errors", 3, "--log", log,
      "--build-options", "-cl-opt-disable -Dalways_inline=noinline",
      "scripts/small-device", process.luacl_path, "spec/fuzz/programs.lua", 101, 125, 300,
    }, { environment = { LUACL_CACHE_DIR = folder:file "cache" } })
    assert.same({ "25 programs on Small device, 0 failed\n", "" }, { output, process.read(log) })
  end)
end)

describe("the generator of programs #once", function()
  it("gives a seed's program every time", function()
    assert.same(generate(7, 100), generate(7, 100))
    assert.not_same(generate(7, 100), generate(8, 100))
  end)

  it("notices a wrong value, and shrinks its program", function()
    local flip = twin.flip
    finally(function() twin.flip = flip end)
    twin.flip = twin.copy
    local lines = trial.shrink({
      'a = data("int32", {9}, 1, "wild")', "b = a[{{2, 8, 1}}]", "check(b)", "c = b:flip(1)",
      "collectgarbage()", "check(c)",
    }, trial.fault)
    assert.same({ 'b = data("int32", {7}, 2, "small")', "c = b:flip(1)", "check(c)" }, lines)
    check.mentions(trial.fault(lines), "check 1: element 2 of int32 (7) is 4, not 3")
  end)
end)
