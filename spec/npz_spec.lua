local cl = require "luacl"
local check = require "spec.support.check"
local formats = require "spec.support.formats"
local model = require "spec.support.model"
local process = require "spec.support.process"

local function saved(name, ...)
  local folder <close> = process.folder()
  cl.save(folder:file(name), ...)
  assert.same({ name }, folder:list())
  local contents = process.read(folder:file(name))
  return contents
end

local function load(contents, options)
  local folder <close> = process.folder()
  local arrays, names = cl.load(folder:write("input.NPZ", contents), options)
  return arrays, names
end

local function refuses(contents, ...)
  check.raises(function() return load(contents) end, "load", "input.NPZ", ...)
end

local six = model.counting { 2, 3 }
local npy = saved("six.npy", six:array "int16")

describe("loading .npz", function()
  it("reads stored and deflated members, in their order", function()
    local arrays, names = load(formats.zip { { "b.npy", npy }, { "a.npy", npy, deflated = true } })
    assert.same({ "b", "a" }, names)
    for _, name in ipairs(names) do check.same(arrays[name], six) end
    assert.same({ {}, {} }, { load(formats.zip {}) })
  end)

  it("names a member that it can't read, and can leave it out", function()
    local mixed = formats.zip { { "a.npy", npy }, { "words.npy", (npy:gsub("<i2", "<U1")) } }
    refuses(mixed, "words.npy", "string")
    assert.same({ "a" }, select(2, load(mixed, { names = { "a" } })))
    check.raises(function() return load(mixed, { names = { "z" } }) end, "no array 'z'")
  end)

  it("refuses damage and false claims before it allocates", function()
    local whole = formats.zip { { "a.npy", npy } }
    local huge = npy:gsub("%(2, 3%), }      ", "(999999999,), }")
    refuses(whole:gsub("\5%z\6%z", "\5\0\7\0"), "a.npy", "damaged")
    local spent = check.spent(function()
      refuses("", "empty")
      for length = 1, #whole - 1, 17 do refuses(whole:sub(1, length), "truncated") end
      refuses(formats.zip { { "a.npy", huge } }, "a.npy", "truncated")
      refuses(formats.zip { { "a.npy", huge, size = 2e9, deflated = true } }, "claims 2000000000")
    end)
    assert.equal(0, spent.allocations)
  end)
end)

describe("saving .npz", function()
  it("stores each array as the .npy file that it would be alone", function()
    local contents = saved("out.npz", { six = six:array "int16" })
    check.mentions(contents, "PK\3\4", "six.npy", npy)
  end)

  it("round-trips views, expressions, odd shapes and long arrays, compressed or not", function()
    local m = six:array()
    local arrays = {
      view = m.T, ["größe"] = m + 1, none = cl.zeros { 0, 2 }, one = cl.array(true),
      long = cl.frombytes(("\1\2\3"):rep(1500000), "uint8"), z = cl.array { cl.complex(1, 2) },
    }
    local plain, small = saved("out.npz", arrays), saved("out.npz", arrays, { compress = true })
    check.at_most(#small, #plain / 10)
    for _, contents in ipairs { plain, small } do
      local back = load(contents)
      for name, x in pairs(arrays) do
        assert.same({ x.dtype, x.shape }, { back[name].dtype, back[name].shape })
        assert.is_true(x:tobytes() == back[name]:tobytes())
      end
    end
  end)

  it("refuses what isn't arrays by name, and leaves the old file", function()
    local folder <close> = process.folder()
    local path = folder:write("kept.npz", "old")
    local function fails(value, ...)
      check.raises(function() cl.save(path, value) end, "save", ...)
    end
    fails(cl.array { 1 }, "by name")
    check.raises(function() cl.save(folder:file "a.csv", { 1 }) end, "save", "write_csv")
    fails({ 1, 2 }, "name must be a string")
    fails({}, "empty")
    fails({ a = { "text" } }, "'a' holds text")
    fails({ ["../a"] = { 1 } }, "slash")
    fails({ a = { 1 }, b = cl.array { 1, 2 }:take { 1, 3 } }, "out of range")
    assert.same({ "old", { "kept.npz" } }, { process.read(path), folder:list() })
  end)
end)
