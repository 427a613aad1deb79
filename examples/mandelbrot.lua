-- The Mandelbrot set, from a plain Lua function that is compiled for the device.
--   luacl mandelbrot.lua [picture.png]

-- How many steps the point cr + ci i takes to escape, or 0 if it stays.
local escape = cl.fn(function(cr, ci)
  local zr, zi = 0.0, 0.0
  for n = 1, 255 do
    zr, zi = zr * zr - zi * zi + cr, 2 * zr * zi + ci
    if zr * zr + zi * zi > 4 then return n end
  end
  return 0
end)

-- A row and a column broadcast to a picture.
local function picture(width, height)
  return escape(cl.linspace(-2.1, 0.7, width, "float32"),
    cl.linspace(-1.2, 1.2, height, "float32"):expand_dims(2))
end

for _, row in ipairs(picture(70, 25):totable()) do
  for n, steps in ipairs(row) do row[n] = steps == 0 and "#" or steps > 8 and "+" or " " end
  print(table.concat(row))
end

local large = picture(1400, 1200)
print(("area: %.3f"):format(large:eq(0):mean() * 2.8 * 2.4))
print(("0.4 + 0.3i escapes in %d steps, by plain Lua"):format(escape(0.4, 0.3)))
if arg[1] then cl.write_image(arg[1], cl.sqrt(large / 255), { colormap = "magma" }) end
