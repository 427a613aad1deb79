-- Solves Poisson's equation on a square grid by conjugate gradients, with a sparse matrix.
--   luacl examples/conjugate_gradient.lua [SIDE]
local cl = require "luacl"

local side = math.tointeger(tonumber(arg[1] or 100))

-- The five-point Laplacian in compressed rows: each entry's value and column, and each row's start.
local function laplacian()
  local cells = cl.arange(side * side):expand_dims(2)
  local y, x = cells // side + { -1, 0, 0, 0, 1 }, cells % side + { 0, -1, 0, 1, 0 }
  local inside = (cl.minimum(x, y):ge(0) & cl.maximum(x, y):lt(side)):eval()
  return {
    values = cl.array { -1.0, -1, 4, -1, -1 }:broadcast_to(inside.shape)[inside],
    columns = (y * side + x + 1)[inside],
    starts = (inside:sum(2):cumsum { exclusive = true } + 1):eval(),
  }
end

local function multiply(matrix, vector)
  return (matrix.values * vector[matrix.columns]):reduce_segments(matrix.starts):eval()
end

local function solve(matrix, b, tolerance)
  local x, residual, direction = b:zeros_like(), b, b
  local squared = b:dot(b)
  local target = tolerance ^ 2 * squared
  for iteration = 1, #b do
    local product = multiply(matrix, direction)
    local step = squared / direction:dot(product)
    x, residual = cl.eval(x + step * direction, residual - step * product)
    local previous = squared
    squared = residual:dot(residual)
    if squared <= target then return x, iteration end
    direction = (residual + squared / previous * direction):eval()
  end
  error "the iteration did not converge"
end

local matrix, truth = laplacian(), cl.random.uniform(side * side):eval()
local x, iterations = solve(matrix, multiply(matrix, truth), 1e-6)
print(("%d unknowns, %d entries, %d iterations"):format(#x, #matrix.values, iterations))
print(("relative error: %.1e"):format((x - truth):norm() / truth:norm()))
