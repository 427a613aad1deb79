-- Zip archives and PNG files made by hand, so that the readers meet what they didn't write.
local formats = {}

local function crc32(bytes)
  local crc = 0xffffffff
  for n = 1, #bytes do
    crc = crc ~ bytes:byte(n)
    for _ = 1, 8 do crc = crc >> 1 ~ 0xedb88320 & -(crc & 1) end
  end
  return crc ~ 0xffffffff
end

-- One block that isn't compressed.
local function deflate(bytes) return ("<BI2I2"):pack(1, #bytes, #bytes ~ 0xffff) .. bytes end

--- An archive of `{ name, contents, deflated = ..., size = ... }`, where `size` may be a lie.
function formats.zip(members)
  local body, directory = "", ""
  for _, member in ipairs(members) do
    local name, contents = table.unpack(member)
    local data = member.deflated and deflate(contents) or contents
    local fields = ("<I2I2I2I4I4I4I4I2I2"):pack(20, 0, member.deflated and 8 or 0, 0,
      crc32(contents), #data, member.size or #contents, #name, 0)
    directory = directory .. "PK\1\2\20\0" .. fields
      .. ("<I2I2I2I4I4"):pack(0, 0, 0, 0, #body) .. name
    body = body .. "PK\3\4" .. fields .. name .. data
  end
  return body .. directory .. "PK\5\6"
    .. ("<I4I2I2I4I4I2"):pack(0, #members, #members, #directory, #body, 0)
end

local function zlib(bytes)
  local low, high = 1, 0
  for n = 1, #bytes do
    low = (low + bytes:byte(n)) % 65521
    high = (high + low) % 65521
  end
  return "\x78\x01" .. deflate(bytes) .. (">I2I2"):pack(high, low)
end

function formats.chunk(kind, data)
  return (">I4"):pack(#data) .. kind .. data .. (">I4"):pack(crc32(kind .. data))
end

--- A picture from `{ width, height, depth, colour, rows, interlaced = ..., chunks = ... }`.
function formats.png(picture)
  local width, height, depth, colour, rows = table.unpack(picture)
  local header = (">I4I4BBxxB"):pack(width, height, depth, colour, picture.interlaced and 1 or 0)
  return "\x89PNG\r\n\26\n" .. formats.chunk("IHDR", header) .. (picture.chunks or "")
    .. formats.chunk("IDAT", zlib("\0" .. table.concat(rows, "\0"))) .. formats.chunk("IEND", "")
end

return formats
