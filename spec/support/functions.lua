-- Writes small random Lua functions of two integers and two floats. They mix integers with floats
-- freely, always end, and keep to operations whose results are exact on every device.
local Writer = {}
Writer.__index = Writer

function Writer:roll(count)
  self.state = self.state * 6364136223846793005 + 1442695040888963407
  return (self.state >> 33) % count + 1
end

function Writer:pick(list) return list[self:roll(#list)] end

local leaves = {
  integer = { "a", "b", "0", "1", "2", "3", "(-1)", "(-7)", "63", "64", "1000003", "shared",
    "math.maxinteger", "math.mininteger", "(1 << 53)", "#table_" },
  number = { "x", "y", "p", "q", "r", "p", "q", "0.0", "0.5", "(-2.25)", "3.0", "0.1", "1e300",
    "math.huge", "2.0 ^ 53", "record.scale" },
  boolean = { "true", "false", "flag", "flag" },
}

-- I, N and B stand for an integer, any number and a boolean, and O for a number or nil.
local forms = {
  integer = { "I + I", "I - I", "I * I", "I // (I | 1)", "I % (I | 1)", "I // 4", "I % 8", "I % -3",
    "I & I", "I | I", "I ~ I", "~I", "-I", "I << I % 70", "I >> I % 70 - 3", "I >> 5", "3 << I",
    "math.abs(I)", "math.fmod(I, I | 1)", "math.max(I, I)", "B and I or I",
    "math.tointeger(N) or I",
    "math.floor(tame(N))", "math.ceil(tame(N))", "table_[I % 5 + 1]", "table_[-(I % 5) - 1]",
    "(math.modf(tame(N)))", "math.floor(tame(N)) + 0.0 | 0" },
  number = { "N + N", "N - N", "N * N", "N / N", "-N", "N ^ 2", "N // nonzero(N)", "N % nonzero(N)",
    "N + 1", "N * 2.5", "I", "I", "math.abs(N)", "math.sqrt(N)", "math.min(N, N)",
    "math.max(N, N, N)", "math.fmod(N, nonzero(N))", "B and N or N", "maybe or N", "O or N",
    "math.min(order(N, N))" },
  boolean = { "N < N", "N <= N", "N > 1", "N >= 2.0", "N == N", "N ~= 0", "I < N", "N <= I",
    "I == N", "I > I", "not B", "B and B", "B or B", "B == B", "maybe == nil", "not maybe",
    "O == N", "math.ult(I, I)" },
  optional = { "B and N or nil", "math.tointeger(N)", "maybe", "nil" },
}
local kinds = { I = "integer", N = "number", B = "boolean", O = "optional" }

function Writer:expression(kind, depth)
  if leaves[kind] and (depth <= 0 or self:roll(5) == 1) then
    local counter = kind ~= "boolean" and self:roll(3) == 1 and self.counters[#self.counters]
    return counter or self:pick(leaves[kind])
  end
  return "(" .. self:fill(self:pick(forms[kind]), depth - 1) .. ")"
end

local simple = { "a = I", "b = I", "p = N", "q = N", "r = N", "p = p + N", "flag = B", "maybe = O",
  "p, q = q, p", "q, r = order(N, N)", "if B then return N end", "a = a + table_[I % 5 + 1]" }

-- S stands for statements, and L for those of a loop, whose counter is k.
local compound = { "if B then S end", "if B then S else S end",
  "if B then S elseif B then S else S end", "for k = 1, I % 5 do L end",
  "for k = I % 4, -2, -2 do L end", "for k = 1, tame(N) % 4 do L end",
  "for k = 0, 4, I % 3 + 1 do L end", "for k = 1, 4 do b = b + table_[k + 1] L end",
  "for k = -2, 2 do b = b + table_[k == 0 and 1 or k] L end",
  "for k = math.maxinteger - 1, math.huge do L end",
  "for v = 0.5, tame(N) % 3, 0.75 do local k = 2 r = r + v L end",
  "do local k = 0 while k < 4 and B do k = k + 1 L end end",
  "do local k = 0 repeat k = k + 1 L until k > 3 or B end",
  "for k = 1, 3 do if B then goto skip# end L ::skip#:: end" }

function Writer:statements(depth, in_loop)
  local lines = {}
  if in_loop then table.insert(self.counters, "k") end
  for n = 1, self:roll(2) + depth // 2 do
    self.labels = self.labels + 1
    local form = depth > 0 and self:roll(2) == 1 and self:pick(compound) or self:pick(simple)
    if in_loop and self:roll(5) == 1 then form = "if B then break end" end
    lines[n] = self:fill(form:gsub("skip#", "skip" .. self.labels), 2, depth - 1)
  end
  if in_loop then table.remove(self.counters) end
  return table.concat(lines, "\n")
end

function Writer:fill(form, depth, nesting)
  return (form:gsub("%f[%w]%u%f[%W]", function(letter)
    if kinds[letter] then return self:expression(kinds[letter], depth) end
    return "\n" .. self:statements(nesting, letter == "L") .. "\n"
  end))
end

local template = [[
local table_, shared, record = ..., 12345, { scale = 1.5 }
local function tame(v) return math.max(-1e9, math.min(1e9, v)) end
local function nonzero(v) return v == 0 and 3 or v end
local function order(u, v) if v < u then return v, u end return u, v end
local function body(a, b, x, y)
local p, q, r, flag, maybe = 0, x, b, a < b, nil
%s
return flag and p + a or (maybe or q) - r + b
end
-- The value as a float and as an integer, and whether it is an integer, which alone wraps.
return function(a, b, x, y)
  local v = body(a, b, x, y)
  return v + 0.0, math.tointeger(v) or 0, v * 0 + math.maxinteger + 1 < 0
end]]

--- The source of a chunk, which takes a list or array of five integers and returns the function.
return function(seed)
  local writer = setmetatable({ state = seed, counters = {}, labels = 0 }, Writer)
  return template:format(writer:statements(2) .. "\n" .. writer:statements(2))
end
