local cl = require "luacl"
local check = require "spec.support.check"
local formats = require "spec.support.formats"
local model = require "spec.support.model"
local process = require "spec.support.process"

local GREY, RGB, PALETTE = 0, 2, 3

local function read(contents)
  local folder <close> = process.folder()
  local image = cl.read_image(folder:write("input.png", contents))
  return image
end

local function refuses(contents, ...)
  check.raises(function() return read(contents) end, "read_image", "input.png", ...)
end

local function round_trip(array, options)
  local folder <close> = process.folder()
  cl.write_image(folder:file "output.png", array, options)
  local image = cl.read_image(folder:file "output.png")
  return image
end

describe("reading PNG", function()
  it("gives the file's own values, whatever its gamma", function()
    local gamma = formats.chunk("gAMA", (">I4"):pack(100000))
    local deep = read(formats.png { 2, 1, 16, GREY, { "\1\2\255\254" }, chunks = gamma })
    assert.same({ "uint16", { { 0x102, 0xfffe } } }, { deep.dtype, deep:totable() })
    local colour = read(formats.png { 1, 2, 8, RGB, { "\1\2\3", "\4\5\6" } })
    assert.same({ "uint8", { { { 1, 2, 3 } }, { { 4, 5, 6 } } } },
      { colour.dtype, colour:totable() })
  end)

  it("expands palettes, transparency, small depths and interlacing", function()
    local chunks = formats.chunk("PLTE", "\1\2\3\4\5\6") .. formats.chunk("tRNS", "\9")
    check.same(read(formats.png { 2, 1, 1, PALETTE, { "\x80" }, chunks = chunks }),
      { { { 4, 5, 6, 255 }, { 1, 2, 3, 9 } } })
    check.same(read(formats.png { 3, 1, 2, GREY, { "\x1c" } }), { { 0, 85, 255 } })
    check.same(read(formats.png { 2, 2, 8, GREY, { "\1", "\2", "\3\4" }, interlaced = true }),
      { { 1, 2 }, { 3, 4 } })
  end)

  it("refuses a file that is cut short, damaged, or claims too much", function()
    local whole = formats.png { 2, 1, 8, GREY, { "AB" } }
    for length = 1, #whole - 1, 3 do refuses(whole:sub(1, length), "truncated") end
    refuses(whole:gsub("AB", "AC"), "damaged")
    refuses(formats.png { 2, 9, 8, GREY, { "AB" } }, "damaged")
    refuses(formats.png { 900000, 900000, 8, RGB, { "" } }, "claims 900000 x 900000")
    refuses("\xff\xd8\xff\xe0", "JPEG")
    refuses("", "empty")
  end)
end)

describe("writing PNG", function()
  it("round-trips each depth and count of channels", function()
    for dtype, greatest in pairs { uint8 = 255, uint16 = 65535 } do
      for _, shape in ipairs { { 5, 7 }, { 5, 7, 2 }, { 5, 7, 3 }, { 1, 1, 4 } } do
        local values = model.noise(shape, 0, greatest)
        local image = round_trip(values:array(dtype))
        assert.equal(dtype, image.dtype)
        check.same(image, values)
      end
    end
  end)

  it("scales floats from 0 to 1, or from a range", function()
    local values = cl.array { { -1, 0, 0.2, 1, 3, 0 / 0 } }
    check.same(round_trip(values), { { 0, 0, 51, 255, 255, 0 } })
    check.same(round_trip(values, { range = { 1, -1 } }), { { 255, 128, 102, 0, 0, 0 } })
    check.same(round_trip(values, { range = "fit" }), { { 0, 64, 76, 128, 255, 0 } })
    check.same(round_trip { { true, false } }, { { 255, 0 } })
    check.same(round_trip { { 7, 255 } }, { { 7, 255 } })
  end)

  it("colours a matrix with a map", function()
    check.same(round_trip({ { 0.0, 0.2, 1.0 } }, { colormap = "viridis" }),
      { { { 0x44, 0x01, 0x54 }, { 0x41, 0x44, 0x87 }, { 0xfd, 0xe7, 0x25 } } })
    check.same(round_trip({ { 0.2 } }, { colormap = "gray" }), { { { 51, 51, 51 } } })
  end)

  it("refuses what is no picture, and leaves the old file", function()
    local folder <close> = process.folder()
    local path = folder:write("kept.png", "old")
    local function fails(array, options, ...)
      check.raises(function() cl.write_image(path, array, options) end, "write_image", ...)
    end
    fails({ 1, 2 }, nil, "(2)")
    fails(cl.zeros { 3, 8, 8 }, nil, "(3, 8, 8)")
    fails(cl.zeros { 0, 8 }, nil, "(0, 8)")
    fails({ { 1, 256 } }, nil, "1 to 256", "`range`")
    fails({ { 0.5 } }, { colormap = "jet" }, "'jet'", "viridis")
    fails({ { 0.5 } }, { range = { 1, 1 } }, "range")
    fails(cl.zeros { 2, 2, 3 }, { colormap = "gray" }, "two axes")
    check.raises(function() cl.write_image(folder:file "photo.jpg", { { 1 } }) end, ".png")
    assert.same({ "old", { "kept.png" } }, { process.read(path), folder:list() })
  end)
end)
