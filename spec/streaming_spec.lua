local cl = require "luacl"
local check = require "spec.support.check"
local process = require "spec.support.process"
local shapes = require "spec.support.shapes"

local LIMIT, COUNT = 256 << 10, 100000
local TOTAL = COUNT * (COUNT - 1) // 2

describe("a stream", function()
  it("reads what another writes, and writes what another reads", function()
    local first, second, x = cl.stream(), cl.stream(), cl.zeros(1e6, "int32"):eval()
    local copies = {}
    for round = 1, 10 do
      first:run(function() x[{ { 2, -1 } }] = round end)
      copies[round] = second:run(function() return (x * 2):eval() end)
    end
    for round, copy in ipairs(copies) do assert.equal(2 * round * (#x - 1), copy:sum()) end
  end)

  it("is done in the end, and at once after a wait", function()
    local stream = cl.stream()
    assert.is_true(stream:done())
    stream:run(function() cl.zeros(1e6, "int32"):eval() end)
    repeat until stream:done()
    stream:run(function() cl.zeros(1e6, "int32"):eval() end)
    stream:wait()
    assert.is_true(stream:done())
  end)

  it("passes on arguments, results and errors", function()
    local stream = cl.stream()
    assert.same({ 2, 1 }, { stream:run(function(a, b) return b, a end, 1, 2) })
    check.raises(function() stream:run(error, "stopped") end, "stopped")
  end)
end)

describe("a mapped file", function()
  local function saved(folder, array)
    cl.save(folder:file "in.npy", array or cl.arange(COUNT))
    return folder:file "in.npy"
  end

  it("is read only as far as it is used", function()
    local folder <close> = process.folder()
    local path = saved(folder, cl.arange(1e6, "int64"))
    local spent = check.spent(function()
      assert.equal(45, cl.load(path, { mmap = true }):slice(1, 10):sum())
    end)
    assert.equal(80, spent.uploaded)
  end)

  shapes.both("goes to another file with no copy in memory", function()
    local folder <close> = process.folder()
    local path = saved(folder)
    local _ <close> = check.context { memory_limit = LIMIT }
    local input = cl.load(path, { mmap = true })
    cl.save(folder:file "out.npy", input:cumsum() + 1)
    assert.equal(0, cl.stats().host_bytes)
    check.at_most(cl.stats().uploaded, 8 * COUNT)
    assert.equal(TOTAL + 1, cl.load(folder:file "out.npy")[-1])
  end)

  it("can be written, or saved over, and keeps its values", function()
    local folder <close> = process.folder()
    local _ <close> = check.context { memory_limit = LIMIT }
    local path = saved(folder)
    local input = cl.load(path, { mmap = true })
    input[1] = 5
    assert.equal(TOTAL, cl.load(path):sum())
    cl.save(path, -input)
    assert.same({ TOTAL + 5, -TOTAL - 5 }, { input:sum(), cl.load(path):sum() })
  end)

  it("gives an error once it has changed or shrunk", function()
    local folder <close> = process.folder()
    for _, mode in ipairs { "r+b", "wb" } do
      local input = cl.load(saved(folder), { mmap = true })
      local file <close> = assert(io.open(folder:file "in.npy", mode))
      assert(file:seek("set", 200) and file:write "changed" and file:flush())
      check.raises(function() return input:sum() end, "in.npy has changed")
      check.raises(function() return input[COUNT] end, "in.npy has changed")
    end
    assert.equal(TOTAL, cl.arange(COUNT):sum())
  end)
end)

describe("a streamed save", function()
  -- Runs a shell command around luacl, whose save must fail and leave the old file.
  local function fails_to_save(shell, message, name, arguments)
    local folder <close> = process.folder()
    local path, save = folder:write(name, "old"), name:find "csv" and "write_csv" or "save"
    local code = ("print(pcall(cl.%s, %q, %s)) print(cl.arange(4):sum())")
      :format(save, path, arguments)
    local command = { "bash", "-c", shell, folder.path, process.luacl_path, "-e", code }
    local output = process.output(command, { environment = { LUACL_MEMORY_LIMIT = "64K" } })
    check.mentions(output, "false", save, message, "\n6\n")
    assert.same({ { name }, "old" }, { folder:list(), process.read(path) })
  end

  it("that finds no room leaves the old file and the context", function()
    fails_to_save([[trap "" XFSZ; ulimit -f 20000; exec "$@"]], "too large", "old.npy",
      "cl.arange(1e7, 'int32')")
  end)

  it("that is interrupted does too", function()
    local shell = [[
      (until ls -l /proc/$$/fd | grep -qF "$0/"; do sleep 0.01; done; kill -INT $$) &
      exec env --default-signal=INT "$@"]]
    fails_to_save(shell, "interrupted", "old.npy", "cl.arange(1e9, 'int32')")
    for _, name in ipairs { "old.npz", "old.csv" } do
      fails_to_save(shell, "interrupted", name, "{ x = cl.arange(1e9, 'int32') }")
    end
  end)
end)

describe("arrays move between contexts", function()
  it("whatever their limits", function()
    local tight = cl.context { device = "host", memory_limit = LIMIT }
    local there = cl.arange(COUNT):flip():to(tight)
    assert.equal(COUNT - 1, there[1])
    assert.equal(TOTAL, there:to(cl.context {}):sum())
  end)
end)

describe("--profile", function()
  it("prints each kernel's and transfer's runs, time, bytes and speed", function()
    local result = process.run { process.luacl_path, "--profile", "-e", [[
      local x = cl.frombytes(("\0"):rep(4e6), "float32")
      for _ = 1, 3 do (2 * x):eval() end]] }
    assert.matches("\n +3 +[%d.]+ +24%.000 +[%d.]+  map: mul\n", result.errors)
    assert.matches("\n +1 +[%d.]+ +4%.000 +[%d.]+  upload\n", result.errors)
  end)
end)

describe("from C #sanitize", function()
  for _, case in ipairs {
    { "wrapped", "wrapped memory is read, written and detached, under any limit" },
    { "released", "wrapped memory is up to date once it is released" },
    { "shared", "a CPU uses wrapped memory where it is #cpu_device" },
    { "streams", "copies and work on two streams keep their order" },
    { "watched", "a watcher stops long work" },
    { "exported", "an exported buffer stays the storage, and is never reused #opencl" },
    { "events", "events are followed and handed out #opencl" },
  } do
    it(case[2], function() assert.equal("ok\n", process.sanitized("programs-outside", case[1])) end)
  end

  it("memory that a device doesn't share is wrapped too #gpu_shape", function()
    local options = { environment = { LUACL_KERNELS = "portable" } }
    assert.equal("ok\n", process.output({ "build/release/programs-outside", "wrapped" }, options))
  end)

  it("the example of one's own kernel finds the longest Collatz chain #opencl", function()
    assert.equal("52527 takes 339 steps\n", process.sanitized "examples-own_kernel")
  end)

  it("the example of two streams sorts every batch", function()
    assert.matches("^one stream: .* 0 keys out of order\ntwo streams: .* 0 keys out of order\n$",
      process.sanitized("examples-two_streams", 50000))
  end)
end)
