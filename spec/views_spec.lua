local cl = require "luacl"
local check = require "spec.support.check"
local model = require "spec.support.model"
local shapes = require "spec.support.shapes"

local function matrix() return cl.array { { 1, 2, 3 }, { 4, 5, 6 } } end

-- Reads element by element, which builds no kernel.
local function elements(array)
  return model.indexed(array.shape, function(index) return array[index] end)
end

local function loop_positions(first, last, step, length)
  local positions = {}
  local function from_start(position) return position < 0 and position + length + 1 or position end
  for position = from_start(first), from_start(last), step do
    if position >= 1 and position <= length then positions[#positions + 1] = position end
  end
  return positions
end

describe("indexing", function()
  it("counts from 1, and from the end", function()
    local m = matrix()
    assert.same({ 2, 6, 4, 3 }, { m[1][2], m[-1][-1], m[{ 2, 1 }], m[{ -2, 3.0 }] })
  end)

  it("reads nil past the end, so ipairs stops", function()
    local m, rows = matrix(), {}
    for n, row in ipairs(m) do rows[n] = row:totable() end
    assert.same(m:totable(), rows)
    assert.same({}, { m[3], m[-3], m[1][4], m[{ 1, 4 }] })
  end)

  it("takes the positions that a for loop would", function()
    local x = model.counting { 5 }:array()
    for first = -8, 8 do
      for last = -8, 8 do
        for _, step in ipairs { 1, 2, 3, 7, -1, -2, -3 } do
          local expected = loop_positions(first, last, step, 5)
          check.same(elements(x:slice(first, last, step)), expected)
          check.same(elements(x[{ { first, last, step } }]), expected)
        end
      end
    end
  end)

  it("takes ranges with the largest ends and steps", function()
    local x = model.counting { 3 }:array()
    check.same(elements(x:slice(math.mininteger, math.maxinteger)), { 1, 2, 3 })
    check.same(elements(x:slice(2, 3, math.maxinteger)), { 2 })
    check.same(elements(x:slice(3, 1, math.mininteger)), { 3 })
  end)

  it("mixes positions and ranges", function()
    local m = matrix()
    check.same(elements(m[{ {}, 2 }]), { 2, 5 })
    check.same(elements(m[{ { 2, 2 }, { -1, 1, -2 } }]), { { 6, 4 } })
  end)

  it("refuses what isn't an index", function()
    local m = matrix()
    check.raises(function() return m[0] end, "start at 1")
    check.raises(function() return m[1.5] end, "1.5")
    check.raises(function() return m[{ 1 }] end, "one entry for each axis")
    check.raises(function() return m:slice(1, 2, 0) end, "step")
    check.raises(function() m[1][4] = 0 end, "4", "out of range")
  end)
end)

describe("views", function()
  it("rearrange the elements", function()
    local cube = model.counting { 2, 3, 4 }
    local x = cube:array()
    check.same(elements(x.T), cube:transpose { 3, 2, 1 })
    check.same(elements(x:transpose { 2, -1, 1 }), cube:transpose { 2, 3, 1 })
    check.same(elements(x:flip(2)), cube:remap(2, 3, function(p) return 4 - p end))
    check.same(elements(x:flip()), cube:map(function(v) return 25 - v end))
    check.same(elements(x:reshape { -1, 6 }), cube:reshape { 4, 6 })
    check.same(elements(x:expand_dims(-1):expand_dims(2)), cube:reshape { 2, 1, 3, 4, 1 })
    check.same(elements(x:reshape { 1, 24, 1 }:squeeze()), cube:reshape { 24 })
    check.same(elements(x:reshape { 1, 24, 1 }:squeeze(3)), cube:reshape { 1, 24 })
    check.same(elements(x[1][1]:broadcast_to { 2, 4 }), { { 1, 2, 3, 4 }, { 1, 2, 3, 4 } })
  end)

  it("share their array's elements", function()
    local m = matrix()
    m.T[3][1], m:flip()[1][1], m:reshape(6)[2] = 30, 60, 20
    m:expand_dims(1):squeeze()[2]:slice(1, 1)[1] = 40
    check.same(m, { { 1, 20, 30 }, { 40, 5, 60 } })
  end)

  it("share them when the array is still an expression", function()
    local m = matrix() + 10
    local column = m[{ {}, 1 }]
    m[2][1] = 0
    check.same(elements(column), { 11, 0 })
  end)

  it("are not what copy, flatten and a reshape across strides give", function()
    local m = matrix()
    m:copy()[1][1], m:flatten()[2], m:astype "int64"[1][3], m.T:reshape(6)[2] = 0, 0, 0, 0
    check.same(m, matrix())
  end)

  it("are read-only after broadcast_to", function()
    local wide = matrix()[1]:broadcast_to { 4, 3 }
    check.raises(function() wide[1][1] = 0 end, "read-only")
    check.raises(function() wide.T:assign(0) end, "read-only")
  end)

  it("outlive a freed array", function()
    local m = matrix()
    local row, later = m[2], m + 10
    m:free()
    check.same(row, { 4, 5, 6 })
    check.same(later, { { 11, 12, 13 }, { 14, 15, 16 } })
    check.raises(function() return m + 1 end, "freed")
  end)

  it("refuse shapes that don't fit", function()
    local m = matrix()
    check.raises(function() return m:reshape { 4, -1 } end, "reshape", "(2, 3)", "(4, -1)")
    check.raises(function() return m:reshape { -1, -1 } end, "reshape")
    check.raises(function() return m:transpose { 1, 1 } end, "twice")
    check.raises(function() return m:squeeze(1) end, "squeeze", "(2, 3)")
    check.raises(function() return m:broadcast_to { 3, 3 } end, "(2, 3)", "(3, 3)")
  end)

  shapes.all("feed kernels at any offset and stride", function()
    local values = model.counting { 3000 }
    local x = values:array "int32"
    local function every(first, step)
      local expected = values:remap(1, 999, function(p) return first + (p - 1) * step end)
      return { x:slice(first, first + 998 * step, step), expected }
    end
    check.together { every(1, 1), every(2, 1), every(5, 3), every(3000, -1), every(2999, -2) }
  end)

  shapes.all("feed kernels through eight axes", function()
    local values, order = model.counting { 2, 3, 2, 2, 3, 2, 2, 2 }, { 8, 1, 7, 2, 6, 3, 5, 4 }
    check.same(values:array():transpose(order), values:transpose(order))
  end)
end)

describe("assignment", function()
  shapes.all("broadcasts and casts into each indexed form", function()
    local m = cl.array({ { 0, 0, 0 }, { 0, 0, 0 }, { 0, 0, 0 } }, "int32")
    m[1] = { 1.9, 2.9, 1e30 }
    m[{ {}, 2 }] = 7
    m[{ { 3, 2, -1 }, { 1, 3, 2 } }] = cl.array { { 8 }, { 9 } }
    check.same(m, { { 1, 7, 2147483647 }, { 9, 7, 9 }, { 8, 7, 8 } })
  end)

  it("refuses values that don't fit, and changes nothing", function()
    local x = cl.array({ 1, 2 }, "uint8")
    check.raises(function() x[1] = 256 end, "256", "uint8")
    check.raises(function() x:assign(-1) end, "-1", "uint8")
    check.raises(function() x:assign { 1, 2, 3 } end, "(3)", "(2)")
    check.same(x, { 1, 2 })
  end)

  it("doesn't reach expressions that were written before it", function()
    local x = cl.array { 1, 2, 3 }
    local first = x + 10
    x[1] = 5
    local second = x + 10
    x[{ { 2, 3 } }] = 6
    local third, total = x + 10, x:sum(1)
    x:assign(7)
    check.same({ first:totable(), second:totable(), third:totable(), x:totable() },
      { { 11, 12, 13 }, { 15, 12, 13 }, { 15, 16, 16 }, { 7, 7, 7 } })
    assert.equal(17, total:item())
  end)

  it("doesn't reach any of many readers", function()
    local x, readers = model.counting { 300 }:array(), {}
    for n = 1, 100 do readers[n] = x:slice(3 * n - 2, 3 * n) + 10 end
    for n = 1, 300 do x[n] = 0 end
    for n = 1, 100 do check.same(readers[n], { 3 * n + 8, 3 * n + 9, 3 * n + 10 }) end
  end)

  it("doesn't tie the destination to its source", function()
    local source, destination = cl.array { 1, 2, 3 }, cl.array { 0, 0, 0 }
    destination:assign(source)
    source[1], destination[2] = 8, 9
    check.same({ source:totable(), destination:totable() }, { { 8, 2, 3 }, { 1, 9, 3 } })
  end)

  shapes.all("reads an overlapping source before it writes", function()
    local values = model.counting { 3000 }
    local x = values:array()
    x:slice(2, -1):assign(x:slice(1, -2))
    check.same(x, values:map(function(v) return math.max(v - 1, 1) end))
    x = values:array()
    x:flip():assign(x)
    check.same(x, values:map(function(v) return 3001 - v end))
  end)

  shapes.both("subtracts the transpose in place", function()
    local values = model.counting { 300, 300 }
    local m = values:array()
    m:assign(m - m.T)
    check.same(m, values:map(function(a, b) return a - b end, values:transpose { 2, 1 }))
  end)

  it("swaps rows through a copy", function()
    local m = matrix()
    m[1], m[2] = m[2]:copy(), m[1]:copy()
    check.same(m, { { 4, 5, 6 }, { 1, 2, 3 } })
  end)
end)

describe("element loops", function()
  local count = 200000

  it("read each byte once, and launch nothing", function()
    local x, total = model.counting { count }:array(), 0
    local spent = check.spent(function()
      for n = 1, #x do total = total + x[n] end
    end)
    assert.equal(count * (count + 1) // 2, total)
    assert.same({ 8 * count, 0 }, { spent.downloaded, spent.launches })
  end)

  it("write on the host until a kernel needs the values", function()
    local x = model.counting { count }:array()
    assert.equal(0, check.spent(function()
      for n = 1, #x do x[n] = 2 * x[n] end
    end).uploaded)
    local spent = check.spent(function() assert.equal(count * (count + 1), x:sum()) end)
    assert.equal(8 * count, spent.uploaded)
  end)

  it("see what kernels write, and kernels see what they write", function()
    local x = model.counting { count }:array()
    x[1], x[count] = -1, -2
    x[{ { 1, 2 } }] = 6
    assert.same({ 6, 6, 3, -2 }, { x[1], x[2], x[3], x[count] })
  end)

  it("evaluate a large expression in a few launches", function()
    local x, total = cl.arange(1 << 22), 0
    local spent = check.spent(function()
      for n = 1, 10000 do total = total + x[n] end
    end)
    assert.equal(9999 * 5000, total)
    check.at_most(spent.launches, 100)
  end)
end)
