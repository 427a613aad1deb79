local cl = require "luacl"
local check = require "spec.support.check"
local model = require "spec.support.model"
local shapes = require "spec.support.shapes"

describe("the kernel cache", function()
  it("builds once for any scalars, sizes and arrays", function()
    local _ <close> = check.context {}
    for length = 2, 100 do
      check.same(model.counting { length }:array() * length,
        model.new({ length }, function(n) return n * length end))
    end
    assert.same({ 1, 99 }, { cl.stats().builds, cl.stats().launches })
  end)

  it("tells apart graphs that differ only in their wiring", function()
    local a, b = cl.array { 10 }, cl.array { 3 }
    check.same((a - b) * a, { 70 })
    check.same((a - b) * b, { 21 })
    check.same((a - a) * a, { 0 })
  end)
end)

describe("large graphs", function()
  it("take more inputs than a kernel has arguments", function()
    local total = cl.array { 0, 0 }
    for n = 1, 300 do total = total + cl.array { n, 1 } end
    check.same(total, { 45150, 300 })
  end)

  it("take any depth, with few kernels", function()
    local x = cl.array { 1, 2 }
    local spent = check.spent(function()
      for _ = 1, 50000 do x = ~x end
      check.same(x, { 1, 2 })
    end)
    check.at_most(spent.builds, 4)
  end)

  it("compute a shared node once, however many paths reach it", function()
    local x = cl.array { 3 }
    for _ = 1, 61 do x = x + x end
    assert.equal(1, check.spent(function() check.same(x, { 3 << 61 }) end).launches)
  end)

  it("evaluate hundreds of arrays together", function()
    local x, cases = cl.array { 1, 2 }, {}
    for n = 1, 192 do cases[n] = { x * n, { n, 2 * n } } end
    check.together(cases)
  end)
end)

describe("a warm loop", function()
  local function step(x)
    local scaled <close> = x * 3
    local next_x = (scaled % 1001):eval()
    x:free()
    return next_x
  end

  it("builds, allocates and transfers nothing", function()
    local x = model.counting { 100000 }:array()
    for _ = 1, 3 do x = step(x) end
    local spent = check.spent(function()
      for _ = 1, 100 do x = step(x) end
    end)
    assert.same({ 100, 0, 0, 0, 0 },
      { spent.launches, spent.builds, spent.allocations, spent.uploaded, spent.downloaded })
  end)

  it("doesn't redo earlier steps when it reports each one", function()
    local x, total = model.counting { 1000 }:array(), 500500
    local function advance()
      for _ = 1, 200 do
        x, total = x + 1, total + 1000
        assert.equal(total, x:sum())
      end
    end
    advance()
    local spent = check.spent(advance)
    assert.equal(0, spent.builds)
    check.at_most(spent.launches, 3 * 200)
  end)
end)

describe("memory", function()
  it("is returned by free and by a closed variable", function()
    local _ <close> = check.context {}
    local kept = model.counting { 1000 }:array()
    collectgarbage()
    local before = cl.stats().device_bytes
    do
      local closed <close> = kept + 1
      assert.is_true(check.spent(function() closed:eval() end).device_bytes >= 8000)
    end
    assert.equal(before, cl.stats().device_bytes)
    kept:free()
    assert.equal(0, cl.stats().device_bytes)
  end)

  it("is taken back from dead arrays before the limit is passed", function()
    local _ <close> = check.context { memory_limit = "8M" }
    local x = model.counting { 1 << 17 }:array()
    for n = 1, 200 do assert.equal(n + 1, (x + n):eval()[1]) end
    check.at_most(cl.stats().peak_device_bytes, 8 << 20)
  end)

  it("stays bounded in a loop that never evaluates", function()
    local _ <close> = check.context { memory_limit = "8M" }
    local bytes, total = ("i8"):pack(1):rep(1 << 16), cl.zeros(1 << 16, "int64")
    for _ = 1, 100 do total = total + cl.frombytes(bytes, "int64") end
    assert.equal(100, total[-1])
    check.at_most(cl.stats().peak_device_bytes, 8 << 20)
  end)
end)

describe("more than 2^32 elements", function()
  local count = (1 << 32) + 3

  shapes.both("are all counted, at their own positions", function()
    assert.equal(count - 5, cl.arange(count):ge(5):sum())
  end)

  it("are reached through views and indices", function()
    local x = cl.arange(count)
    assert.same({ count, count - 1 }, { #x, x[-1] })
    check.together {
      { x:slice(-2, -1), { count - 2, count - 1 } },
      { x:take { count, 1 << 31 }, { count - 1, (1 << 31) - 1 } },
      { x:roll(2):slice(2, 3), { count - 1, 0 } },
      { cl.arange(1 << 40):reshape { 1 << 20, -1 }.T[-1]:slice(-2, -1),
        { (1 << 40) - (1 << 20) - 1, (1 << 40) - 1 } },
    }
  end)
end)
