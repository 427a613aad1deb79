-- Prices call options by Monte Carlo simulation of geometric Brownian motion.
--   luacl examples/option_pricing.lua [PATHS]
local cl = require "luacl"

local paths = tonumber(arg[1] or 1e6)
local spot, strike, rate, volatility, years = 100, 105, 0.05, 0.2, 1
local drift, discount = rate - volatility ^ 2 / 2, math.exp(-rate * years)

-- Random changes in the logarithm of the price, each over `interval` years.
local function log_returns(shape, interval)
  return drift * interval + volatility * math.sqrt(interval) * cl.random.normal(shape, "float32")
end

-- The mean and its standard error come from one pass.
local function report(name, prices)
  local payoffs = discount * cl.maximum(prices - strike, 0)
  local mean, deviation = cl.eval(payoffs:mean(1), payoffs:std(1))
  print(("%-14s %.3f +- %.3f"):format(name, mean:item(), deviation:item() / math.sqrt(#payoffs)))
end

local function black_scholes()
  local function normal_below(x) return (1 + cl.erf(x / math.sqrt(2))) / 2 end
  local spread = volatility * math.sqrt(years)
  local d = (math.log(spot / strike) + drift * years) / spread
  return spot * normal_below(d + spread) - strike * discount * normal_below(d)
end

cl.random.seed(1)

-- A European call pays on the final price. The random numbers are summed as they are made.
report("European call", spot * cl.exp(log_returns(paths, years)))
print(("%-14s %.3f"):format("Black-Scholes", black_scholes()))

-- An Asian call pays on the average of the monthly prices, so it needs whole paths.
local monthly = spot * cl.exp(log_returns({ paths, 12 }, years / 12):cumsum(2))
report("Asian call", monthly:mean(2))
