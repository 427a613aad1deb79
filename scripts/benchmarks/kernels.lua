-- Times kernels that are written in Lua, beside the same in OpenCL C and in plain Lua, and then
-- users' other kernels beside what is built in. See scripts/bench.
local cl = require "luacl"

local device = cl.device()
local on_gpu = device.type == "gpu"

-- Compiled Lua rounds each operation as Lua does, so the first of two builds does too.
local source = [[
#pragma OPENCL FP_CONTRACT ${CONTRACT}
kernel void mandelbrot(global const float *across, global const float *down, global long *steps) {
    float cr = across[get_global_id(0)], ci = down[get_global_id(1)], zr = 0, zi = 0;
    int escaped = 0;
    for (int n = 1; n <= 255; n++) {
        float next = zr * zr - zi * zi + cr;
        zi = 2 * zr * zi + ci;
        zr = next;
        if (zr * zr + zi * zi > 4) { escaped = n; break; }
    }
    steps[get_global_id(1) * get_global_size(0) + get_global_id(0)] = escaped;
}
kernel void nbody(global const float *x, global const float *y, global const float *z,
                  global float *pull, int count) {
    int i = get_global_id(0);
    float xi = x[i], yi = y[i], zi = z[i], ax = 0, ay = 0, az = 0;
    for (int j = 0; j < count; j++) {
        float dx = x[j] - xi, dy = y[j] - yi, dz = z[j] - zi;
        float squared = dx * dx + dy * dy + dz * dz + 1e-3f;
        float weight = 1 / (squared * sqrt(squared));
        ax += dx * weight, ay += dy * weight, az += dz * weight;
    }
    pull[3 * i] = ax, pull[3 * i + 1] = ay, pull[3 * i + 2] = az;
}]]
local programs = device.type == "host" and {}
  or { cl.program(source, { CONTRACT = "OFF" }), cl.program(source, { CONTRACT = "ON" }) }

local function milliseconds(f) return 1e3 * cl.timeit(f) end

-- `by_hand` fills an array like `result`. Plain Lua does one `part` in so many of the work.
local function compare(name, compiled, by_hand, plain, parts)
  local result = compiled():copy()
  local columns = { ("%-18s%10.3f"):format(name, milliseconds(compiled)) }
  for n = 1, 2 do
    local other = cl.zeros_like(result):eval()
    local time = programs[n]
      and milliseconds(function() by_hand(programs[n], other) return other end)
    assert(n == 2 or not time or cl.allclose(other, result, { atol = 1e-2 }), name .. " differs")
    columns[n + 1] = time and ("%10.3f"):format(time) or ("%10s"):format "-"
  end
  local start = cl.clock()
  plain()
  print(("%s%12.0f"):format(table.concat(columns), 1e3 * parts * (cl.clock() - start)))
end

local function escape(cr, ci)
  local zr, zi = 0.0, 0.0
  for n = 1, 255 do
    zr, zi = zr * zr - zi * zi + cr, 2 * zr * zi + ci
    if zr * zr + zi * zi > 4 then return n end
  end
  return 0
end

local function mandelbrot(side)
  local across = cl.linspace(-2, 1, side, "float32"):eval()
  local down = cl.linspace(-1.5, 1.5, side, "float32"):eval()
  local compiled, columns, rows = cl.fn(escape), across:totable(), down:totable()
  compare(("mandelbrot %d"):format(side),
    function() return compiled(across, down:expand_dims(2)) end,
    function(program, out) program.mandelbrot({ global = { side, side } }, across, down, out) end,
    function()
      for i = 1, side, side // 128 do
        for j = 1, side, side // 128 do escape(columns[j], rows[i]) end
      end
    end, (side // 128) ^ 2)
end

local function attraction(x, y, z, pull)
  return function(i)
    local xi, yi, zi, ax, ay, az = x[i], y[i], z[i], 0, 0, 0
    for j = 1, #x do
      local dx, dy, dz = x[j] - xi, y[j] - yi, z[j] - zi
      local squared = dx * dx + dy * dy + dz * dz + 1e-3
      local weight = 1 / (squared * math.sqrt(squared))
      ax, ay, az = ax + dx * weight, ay + dy * weight, az + dz * weight
    end
    pull[i][1], pull[i][2], pull[i][3] = ax, ay, az
  end
end

local function uniform(count) return cl.random.uniform(count, "float32"):eval() end

local function nbody(count)
  local x, y, z = uniform(count), uniform(count), uniform(count)
  local pull, row = cl.empty({ count, 3 }, "float32"), {}
  local plain = attraction(x:totable(), y:totable(), z:totable(), { row, row, row, row })
  compare(("nbody %d"):format(count),
    function() cl.parallel_for(1, count, attraction(x, y, z, pull)) return pull end,
    function(program, out) program.nbody({ global = count }, x, y, z, out, count) end,
    function() for i = 1, 4 do plain(i) end end, count / 4)
end

print(device.name .. "; float32; median ms. Plain Lua's time is scaled up from a sample.")
print(("%-18s%10s%10s%10s%12s"):format("", "compiled", "OpenCL C", "with fma", "plain Lua"))
mandelbrot(on_gpu and 8192 or 1024)
nbody(on_gpu and 131072 or 4096)

local count = on_gpu and 1 << 28 or 1 << 24
local x, y, z = uniform(count), uniform(count), uniform(count)
local function beside(name, own, built_in)
  print(("%-18s%10.3f%10.3f"):format(name, milliseconds(own), milliseconds(built_in)))
end
local function axpy() return 2 * x + y end
local function add(a, b) return a + b end
local statements = cl.elementwise "z[i] = 2 * x[i] + y[i];"
local softplus = cl.define("softplus", { "x" }, "return log1p(exp(x));")
local wave = cl.fn(function(a, b) return 2 * a + math.sin(b) end)
local keys = x:slice(1, count // 16)

print(("\n%-18s%10s%10s"):format(count .. " elements", "own", "built in"))
beside("expr", function() return cl.expr("2 * x + y", { x = x, y = y }) end, axpy)
beside("elementwise", function() statements { x = x, y = y, z = z } return z end, axpy)
beside("parallel_for", function()
  cl.parallel_for(1, count, function(i) z[i] = 2 * x[i] + y[i] end)
  return z
end, axpy)
beside("define", function() return softplus(x) end, function() return cl.log1p(cl.exp(x)) end)
beside("fn", function() return wave(x, y) end, function() return 2 * x + cl.sin(y) end)
beside("reduce", function() return x:reduce(add, 0, 1) end, function() return x:sum(1) end)
beside("scan", function() return x:scan(add, 0) end, function() return x:cumsum() end)
beside("sort, a 16th", function() return keys:sort(function(a, b) return a < b end) end,
  function() return keys:sort() end)
