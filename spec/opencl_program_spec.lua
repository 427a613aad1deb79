local cl = require "luacl"
local check = require "spec.support.check"

local source = [[
typedef ${T} real;
kernel void scale(global real *a, real by) { a[get_global_id(0)] *= by * ${GAIN}; }
kernel void number(global int *out, uchar base) {
    out[(get_global_id(2) * 3 + get_global_id(1)) * 2 + get_global_id(0)] =
        base + 100 * get_global_id(2) + 10 * get_global_id(1) + get_global_id(0);
}
kernel __attribute__((reqd_work_group_size(2, 1, 1)))
void swap(global const float2 *in, global float2 *out, local float2 *shared) {
    shared[get_local_id(0)] = in[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = shared[1 - get_local_id(0)];
}]]

describe("cl.program #opencl", function()
  local program
  setup(function() program = cl.program(source, { T = "float32", GAIN = 0.5 }) end)

  it("writes an array or a view, and leaves earlier expressions alone", function()
    local x = cl.array({ 1, 2, 3, 4 }, "float32")
    local before = x + 1
    program.scale({ global = #x }, x, 4)
    program.scale({ global = 2, group = 1 }, x[{ { 2, 4, 2 } }], 20)
    check.same(x, { 2, 40, 6, 80 })
    check.same(before, { 2, 3, 4, 5 })
    program.scale({ global = 0 }, cl.zeros(0, "float32"), 1)
  end)

  it("runs in three dimensions", function()
    local out = cl.zeros({ 2, 3, 2 }, "int32")
    program.number({ global = { 2, 3, 2 }, group = { 2, 1, 2 } }, out, 5)
    check.same(out[2], { { 105, 106 }, { 115, 116 }, { 125, 126 } })
  end)

  it("has local memory, vectors, and the group that the source requires", function()
    local out = cl.empty(8, "float32")
    program.swap({ global = 4 }, cl.arange(8, "float32"), out, 2)
    check.same(out, { 2, 3, 0, 1, 6, 7, 4, 5 })
  end)

  it("checks the arguments against the kernel's parameters", function()
    local x, ints, one = cl.zeros(4, "float32"), cl.zeros(12, "int32"), { global = 2 }
    local function refuses(message, kernel, ...)
      local arguments = { ... }
      check.raises(function() program[kernel](table.unpack(arguments)) end, message)
    end
    refuses("scale: takes 2 arguments, not 1", "scale", one, x)
    refuses("a): takes an array of float32, not int32", "scale", one, ints, 1)
    refuses("argument 1", "scale", one, 1, 1)
    refuses("takes a number, not an array", "scale", one, x, x)
    refuses("read-only", "scale", one, x:broadcast_to(4), 1)
    refuses("256 doesn't fit in uint8", "number", one, ints, 256)
    refuses("not a fraction", "number", one, ints, 0.5)
    refuses("local memory has room", "swap", one, x, x, 1e9)
    refuses("requires a group of (2, 1, 1)", "swap", { global = 4, group = 4 }, x, x, 4)
    refuses("not a multiple", "scale", { global = 4, group = 3 }, x, 1)
    refuses("a group has at most", "scale", { global = 1 << 20, group = 1 << 20 }, x, 1)
    refuses("1 to 3 sizes", "scale", { global = { 1, 1, 1, 1 } }, x, 1)
    refuses("{ global = n }", "scale", x, 1)
    refuses("no kernel 'absent'", "absent")
  end)

  it("gives the user's own line of a mistake", function()
    local broken = "${HELPERS}\nkernel void f(global int *a) {\n    a[0] = unknown;\n}"
    check.raises(function() cl.program(broken, { HELPERS = "int g(void);\nint h(void);" }) end,
      "program:3:", "line 3 is: a[0] = unknown;")
    check.raises(function() cl.program(broken) end, "line 1: no value is given for '${HELPERS}'")
    check.raises(function() cl.program "int f(void) { return 1; }" end, "no kernel")
  end)
end)

it("cl.program says that the host device is not OpenCL's", function()
  local _ <close> = check.context { device = "host" }
  check.raises(function() cl.program(source, { T = "float", GAIN = 1 }) end, "not an OpenCL device")
end)
