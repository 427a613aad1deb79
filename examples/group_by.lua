-- Summarises a table of columns by city: a count, a total, a mean, a maximum and a median.
--   luacl examples/group_by.lua [ROWS]
local cl = require "luacl"

local rows = math.tointeger(tonumber(arg[1] or 200000))

-- A table is a Lua table of columns, as cl.read_csv gives. Text is a list of strings.
local function make_sales()
  local names, city = { "Lima", "Oslo", "Pune", "Suva" }, {}
  local drawn = cl.random.integers(1, #names, rows)
  for row, code in ipairs(drawn:totable()) do city[row] = names[code] end
  return { city = city, amount = cl.random.exponential(rows) * drawn * 10 }
end

local sales = make_sales()
local codes, cities = cl.factorize(sales.city)

-- Counts and sums need no sort.
local counts, totals = codes:bincount(), codes:bincount(sales.amount)

-- Sorted by city and then by amount, each city is a run with its median in the middle.
local amounts = sales.amount[cl.argsort_by { codes, sales.amount }]
local starts = counts:cumsum { exclusive = true } + 1
local greatest = amounts:reduce_segments(starts, "max")
local medians = (amounts[starts + (counts - 1) // 2] + amounts[starts + counts // 2]) / 2

print "city    sales       total    mean  median  greatest"
for _, n in ipairs(totals:argsort { descending = true }) do
  print(("%-5s %7d %11.2f %7.2f %7.2f %9.2f"):format(cities[n], counts[n], totals[n],
    totals[n] / counts[n], medians[n], greatest[n]))
end
