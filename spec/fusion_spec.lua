local cl = require "luacl"
local check = require "spec.support.check"
local folds = require "spec.support.folds"
local model = require "spec.support.model"
local shapes = require "spec.support.shapes"

local function fractions(shape)
  return model.noise(shape, -999, 999):map(function(v) return v / 512 end)
end

-- How far device memory rises above its present level. Use it in a new context.
local function extra_bytes(body)
  local before = cl.stats().device_bytes
  body()
  return cl.stats().peak_device_bytes - before
end

local function softmax(m)
  local weights = cl.exp(m - m:max { axis = 2, keepdims = true })
  return weights / weights:sum { axis = 2, keepdims = true }
end

local function softmax_line(line)
  local top = folds.reductions.max(line)
  for n, value in ipairs(line) do line[n] = math.exp(value - top) end
  local total = folds.reductions.sum(line)
  for n, value in ipairs(line) do line[n] = value / total end
  return line
end

local function check_softmax(shape)
  local values = fractions(shape)
  local shares = softmax(values:array "float32")
  local launches = check.spent(function() shares:eval() end).launches
  local expected = values:map_lines(2, softmax_line)
  check.same(model.of(shares):map(function(a, b) return a / b end, expected),
    values:map(function() return 1 end), 1e-4)
  return launches
end

local function nearest(points, centres)
  return model.new({ points.shape[1] }, function(point)
    local squares = model.indexed(centres.shape, function(index)
      return (points:at { point, index[2] } - centres:at(index)) ^ 2
    end)
    return folds.reductions.argmin(squares:reduce(2, folds.reductions.sum).values)
  end)
end

describe("fusion", function()
  shapes.all("runs an expression as one kernel, and only when it is read", function()
    local values = fractions { 5000 }
    local x, z = values:array(), nil
    assert.equal(0, check.spent(function() z = 2 * x + cl.sin(x) * cl.exp(-x) end).launches)
    assert.equal(1, check.spent(function() z:eval() end).launches)
    assert.equal(0, check.spent(function() z:totable() end).launches)
    check.same(z, values:map(function(v) return 2 * v + math.sin(v) * math.exp(-v) end), 1e-14)
  end)

  it("computes arrays that are evaluated together in one launch", function()
    local x = cl.array { 1, 2 }
    local above, below = x + 1, x - 1
    assert.equal(1, check.spent(function() cl.eval(above, below) end).launches)
    check.same({ above:totable(), below:totable() }, { { 2, 3 }, { 0, 1 } })
  end)

  shapes.all("takes sibling reductions in one pass, and stores no operand", function()
    local _ <close> = check.context {}
    local values = fractions { 20000 }
    local squares, names = values:array() ^ 2, { "mean", "var", "min", "max" }
    local cases = folds.reduction_cases(names, squares, values:map(function(v) return v * v end), 1)
    local results = { cases[1][1], cases[2][1], cases[3][1], cases[4][1] }
    assert.equal(1, check.kernels(table.unpack(results)))
    check.at_most(extra_bytes(function() cl.eval(table.unpack(results)) end), 20000)
    for _, case in ipairs(cases) do check.same(case[1], case[2], 1e-12) end
  end)

  shapes.all("runs softmax in one launch", function()
    for _, shape in ipairs { { 9, 64 }, { 9, 101 }, { 2, 1028 } } do
      assert.equal(1, check_softmax(shape))
    end
  end)

  shapes.both("runs softmax on rows at and beyond the length that stays on chip", function()
    for _, length in ipairs { 8192, 8193, 16384, 16385 } do check_softmax { 2, length } end
  end)

  shapes.both("standardises columns in two kernels", function()
    local values = fractions { 500, 24 }
    local m = values:array()
    local scores = (m - m:mean(1)) / m:std(1)
    assert.equal(2, check.kernels(scores))
    check.same(scores, values:map_lines(1, function(line)
      local mean, deviation = folds.reductions.mean(line), folds.reductions.std(line)
      for n, value in ipairs(line) do line[n] = (value - mean) / deviation end
      return line
    end), 1e-12)
  end)

  shapes.all("joins a scan to what feeds and follows it", function()
    local values = model.noise({ 3000 }, -9, 9)
    local x = values:array()
    local result = (x * x):cumsum() - x
    assert.equal(1, check.kernels(result))
    local squares = values:map(function(v) return v * v end)
    local totals = squares:scan(1, table.unpack(folds.scans.cumsum))
    check.same(result, totals:map(function(total, v) return total - v end, values))
  end)

  shapes.all("finds nearest centres without storing the broadcast", function()
    local _ <close> = check.context {}
    local points, centres = model.noise({ 300, 8 }, 0, 99), model.noise({ 40, 8 }, 0, 98)
    local gaps = points:array "float32":expand_dims(2) - centres:array "float32"
    local labels = (gaps ^ 2):sum(3):argmin(2)
    assert.equal(1, check.kernels(labels))
    check.at_most(extra_bytes(function() labels:eval() end), 300 * 40)
    check.same(labels, nearest(points, centres))
  end)

  shapes.both("sums over all pairs without storing them", function()
    local _ <close> = check.context { memory_limit = "1M" }
    local x = model.counting { 2000 }:array()
    local gaps = x - x:expand_dims(2)
    local signed, absolute = cl.eval(gaps:sum(2), gaps:abs():sum(2))
    assert.equal(1, cl.stats().launches)
    check.same(signed, model.new({ 2000 }, function(n) return 1000 * 2001 - 2000 * n end))
    check.same(absolute, model.new({ 2000 }, function(n)
      return (n * (n - 1) + (2000 - n) * (2001 - n)) // 2
    end))
  end)

  it("explains without running anything", function()
    local z = cl.array { 1, 2 } + 1
    local spent = check.spent(function() check.mentions(cl.explain(z), "Kernel 1: map") end)
    assert.same({ 0, 0 }, { spent.launches, spent.builds })
    check.same(z, { 2, 3 })
    assert.equal(0, check.kernels(z))
  end)
end)

describe("iterated stencils", function()
  local length = 256
  local neighbours = {
    roll = function(u) return u:roll(1), u:roll(-1) end,
    pad = function(u)
      local wide = u:pad(1, { mode = "wrap" })
      return wide:slice(1, -3), wide:slice(3, -1)
    end,
  }

  -- Integers wrap, so the answer is exact after any number of steps.
  local function expected_after(steps)
    local u = model.counting { length }
    for _ = 1, steps do
      u = u:map(function(v, left, right) return v + left + right end, u:roll(1, 1), u:roll(-1, 1))
    end
    return u
  end

  for name, neighbours_of in pairs(neighbours) do
    it("take launches in proportion to their steps, with " .. name, function()
      local u = model.counting { length }:array()
      local function advance()
        for _ = 1, 400 do
          local left, right = neighbours_of(u)
          u = u + left + right
        end
      end
      check.at_most(check.spent(advance).launches, 2 * 400)
      local later = check.spent(advance)
      check.at_most(later.launches, 2 * 400)
      assert.equal(0, later.builds)
      check.same(u, expected_after(800))
    end)
  end

  it("take launches in proportion to their steps, with slices written in place", function()
    local u, expected = model.counting { length }:array(), model.counting { length }
    local spent = check.spent(function()
      for _ = 1, 400 do u[{ { 2, -2 } }] = u:slice(1, -3) + u:slice(3, -1) end
    end)
    for _ = 1, 400 do
      local old = expected.values
      expected = model.new({ length }, function(n)
        return (n == 1 or n == length) and old[n] or old[n - 1] + old[n + 1]
      end)
    end
    check.same(u, expected)
    check.at_most(spent.launches, 2 * 400)
    check.at_most(spent.builds, 3)
  end)
end)
