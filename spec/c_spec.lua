local check = require "spec.support.check"
local process = require "spec.support.process"

describe("the C API #sanitize", function()
  for _, case in ipairs {
    { "scopes", "releases a scope's arrays, but for those kept or returned" },
    { "lifetimes", "keeps a released array and context alive for their users" },
    { "null_arrays", "passes a NULL array on, with the first message" },
    { "null_context", "passes a NULL context on, with the first message" },
    { "positions", "counts from 0, with half-open ranges" },
    { "threads", "lets threads share a context and its arrays" },
  } do
    it(case[2], function() assert.equal("ok\n", process.sanitized("programs-api", case[1])) end)
  end
end)

describe("users' kernels in C #sanitize", function()
  -- A driver's compiler is slow under the sanitizers, and the host's is another process.
  for _, name in ipairs { "expressions", "functions", "loops" } do
    it("have " .. name, function()
      local on_host = { LUACL_DEVICE = "host" }
      assert.equal("ok\n", process.sanitized_with(on_host, "programs-custom", name))
    end)
  end

  it("have programs #opencl", function()
    assert.equal("ok\n", process.sanitized("programs-custom", "programs"))
  end)
end)

describe("the core library #toolchain", function()
  it("has no Lua in it, and exports only its own prefixes", function()
    local symbols = process.output { "nm", "-P", "-g", "build/release/libluacl.a" }
    check.mentions(symbols, "lcl_add T")
    for name, kind in symbols:gmatch "\n([%w_]+) (%a)" do
      assert.is_nil(name:match "^luaL?_" or name:match "^luaopen_")
      assert.is_truthy(kind == "U" or name:find "^lc[lx]_", name)
    end
  end)
end)

describe("the CPU shape's text #toolchain #cpu_device", function()
  local operands = [[
    local m, at = cl.frombytes(("\0"):rep(4 * 64 * 48), "float32", { 64, 48 }), cl.array { 1, 2 }
    local function each(x, names)
      local results = {}
      for name in names:gmatch "%S+" do
        for count = 1, 3 do
          local fits, result = pcall(cl[name], table.unpack({ x, x, x }, 1, count))
          if fits then results[#results + 1] = result end
        end
      end
      assert(#results == select(2, names:gsub("%S+", "")))
      return table.unpack(results)
    end
    local numeric = "add sub mul floor_div mod fmod neg lt eq minimum fmax abs sign square round "
    local floats = numeric .. "div pow sqrt rsqrt cbrt exp exp2 exp10 expm1 log log2 log10 log1p "
      .. "sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh erf erfc gamma lgamma floor "
      .. "ceil trunc isnan isinf isfinite signbit atan2 hypot copysign fma"
    local integers = numeric .. "bit_and bit_or bit_xor bit_not shift_left shift_right mul_high"
  ]]

  local function compiles(skeleton, arrays)
    local code = ("%s io.write(cl.explain(%s))"):format(operands, arrays)
    local text = process.output({ process.luacl_path, "--device", "cpu", "-e", code },
      { environment = { LUACL_KERNELS = false } })
    check.mentions(text, ": " .. skeleton .. "\n")
    for kernel in text:gsub("/%* Kernel %d+:", "\0%0"):gmatch "[^\0]+" do
      local result = process.run({ "cc", "-fsyntax-only", "-D_GNU_SOURCE", "-Wno-psabi",
        "-Werror=implicit-function-declaration", "-x", "c", "-" }, { input = kernel })
      assert.same({ 0, "" }, { result.status, result.errors }, arrays)
    end
  end

  it("compiles as plain C for every operation", function()
    compiles("map", "each(m, floats)")
    compiles("map", "each(m:astype 'float64', floats)")
    compiles("map", "each(m:astype 'int8', integers)")
    compiles("map", "each(m:astype 'uint64', integers)")
  end)

  it("compiles as plain C for complex numbers", function()
    compiles("map", "(m:complex(1) ^ m):astype 'complex128', m:complex(m):eval().T:abs()")
  end)

  it("compiles as plain C for index maps and random numbers", function()
    compiles("map", "m.T + 1, m:roll(1, 2), m:pad(2, { mode = 'reflect' }), m[at]")
    compiles("map", "cl.random.normal(9), cl.random.uniform(9, 'float32'), cl.random.poisson(3, 9)")
  end)

  it("compiles as plain C for reductions", function()
    compiles("reduce", "m:sum(1), m:var(1), m:argmin(1), m:any(1)")
    compiles("reduce", "m:sum(2), m:var(2), m:argmin(2), m - m:max { axis = 2, keepdims = true }")
    compiles("reduce", "cl.arange(1 << 33):sum(1)")
  end)

  it("compiles as plain C for scans", function()
    compiles("scan_rows", "m:cumsum(2), m:cummax { reverse = true }")
    compiles("scan_columns", "m:cumsum(1)")
  end)
end)
