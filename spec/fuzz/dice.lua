-- Random choices, and lists as Lua text.
local dice = {}

local random = math.random

function dice.pick(list) return list[random(#list)] end

function dice.one_of(words)
  local list = {}
  for word in words:gmatch "%S+" do list[#list + 1] = word end
  return dice.pick(list)
end

function dice.chance(share) return random() < share end

function dice.listed(values) return "{" .. table.concat(values, ", ") .. "}" end

function dice.each(count, f)
  local values = {}
  for n = 1, count do values[n] = f(n) end
  return values
end

function dice.shuffled(list)
  for n = #list, 2, -1 do
    local other = random(n)
    list[n], list[other] = list[other], list[n]
  end
  return list
end

-- Lengths about those of vectors, work-groups and tiles.
dice.lengths = {
  short = { 1, 2, 2, 3, 3, 4, 4, 5, 7, 8, 15, 16, 17 },
  middling = { 31, 32, 33, 48, 64, 65, 100, 128, 255, 256, 257 },
  long = { 1000, 1023, 1024, 1025, 2048, 4097, 8192, 16385, 33000, 65536, 70001, 140000 },
}

function dice.shape(largest)
  local shape, size = {}, 1
  for axis = 1, dice.pick { 1, 1, 2, 2, 2, 2, 3, 3, 4, 5 } do
    local class = axis < 3 and dice.one_of "short middling long" or "short"
    local length = dice.pick(dice.lengths[class])
    while size * length > largest do length = (length + 1) // dice.pick { 2, 3, 16 } end
    shape[axis] = dice.chance(0.01) and 0 or math.max(length, 1)
    size = size * math.max(length, 1)
  end
  return dice.shuffled(shape)
end

return dice
