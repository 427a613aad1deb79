---@meta
-- Sorting, selecting and grouping.

---@alias luacl.Order integer|function|luacl.OrderOptions
---@alias luacl.SetOperation
---| fun(a: luacl.Operand, b: luacl.Operand, options?: luacl.SetOptions): luacl.Array

---@class luacl.OrderOptions
---@field axis? integer The axis to order along; the last by default.
---@field descending? boolean Whether the greatest comes first. NaN comes last either way.
---@field order? function For the sorts: whether its first value goes before its second.

---@class luacl.SetOptions
---@field multiset? boolean Whether a value counts as often as it occurs.

---@class luacl.Methods
---@field union luacl.SetOperation The values that are in either array, sorted.
---@field intersect luacl.SetOperation The values that are in both arrays, sorted.
---@field setdiff luacl.SetOperation The values of `a` that are not in `b`, sorted.
---@field setxor luacl.SetOperation The values that are in just one of the arrays, sorted.
local methods = {}

---@class luacl
local cl = {}

---The elements in order.
---@param a luacl.Operand
---@param options? luacl.Order
---@return luacl.Array
function methods.sort(a, options) end

---The positions that would put the elements in order. Equal keys keep theirs.
---@param a luacl.Operand
---@param options? luacl.Order
---@return luacl.Array
function methods.argsort(a, options) end

---Sorts the keys, and moves a value or a row with each. Equal keys keep their order.
---@param keys luacl.Operand
---@param values luacl.Operand
---@param options? luacl.Order
---@return luacl.Array keys
---@return luacl.Array values
function methods.sort_by_key(keys, values, options) end

---`argsort` by several vectors. The first decides, and each other breaks the ties before it.
---@param keys luacl.Operand[]
---@param options? { descending: boolean? }
---@return luacl.Array
function cl.argsort_by(keys, options) end

---Whether every line along an axis is in order.
---@param a luacl.Operand
---@param options? luacl.Order
---@return boolean
function methods.is_sorted(a, options) end

---The largest elements, largest first; or the least, if `descending` is false.
---@param a luacl.Operand
---@param count integer
---@param options? luacl.Order
---@return luacl.Array values
---@return luacl.Array positions
function methods.topk(a, count, options) end

---The element at this position of all the elements, sorted.
---@param a luacl.Operand
---@param rank integer
---@return number
function methods.nth(a, rank) end

---The middle element, or the mean of the middle two. It is NaN if any element is.
---@overload fun(a: luacl.Operand): number
---@param a luacl.Operand
---@param options integer|luacl.ReduceOptions
---@return luacl.Array
function methods.median(a, options) end

---The value a fraction of the way through the sorted elements, interpolated linearly.
---@overload fun(a: luacl.Operand, fraction: number): number
---@param a luacl.Operand
---@param fraction number
---@param options integer|luacl.ReduceOptions
---@return luacl.Array
function methods.quantile(a, fraction, options) end

---The elements of two sorted vectors, in order.
---@param a luacl.Operand
---@param b luacl.Operand
---@return luacl.Array
function methods.merge(a, b) end

---Where each value would go in an ascending vector: before its equals, or to their right.
---@overload fun(sorted: luacl.Operand, value: number, options?: table): integer
---@param sorted luacl.Operand
---@param values luacl.Array|table
---@param options? { side: "left"|"right" }
---@return luacl.Array
function methods.searchsorted(sorted, values, options) end

---The next arrangement in dictionary order, and false if that wrapped round to the first.
---@param a luacl.Operand
---@return luacl.Array
---@return boolean
function methods.next_permutation(a) end

---The arrangement before in dictionary order, and false if that wrapped round to the last.
---@param a luacl.Operand
---@return luacl.Array
---@return boolean
function methods.previous_permutation(a) end

---The integers from 1 to `count`, in random order.
---@param count integer
---@return luacl.Array
function cl.random.permutation(count) end

---A copy with the rows in random order.
---@param a luacl.Operand
---@return luacl.Array
function cl.random.shuffle(a) end

---The flat positions of the elements that are not zero or false.
---@param a luacl.Operand
---@return luacl.Array
function methods.nonzero(a) end

---The flat position of the first element that is not zero or false, or nil.
---@param a luacl.Operand
---@return integer?
function methods.find(a) end

---`a[mask]` followed by `a[~mask]`, and the length of the first part.
---@param a luacl.Operand
---@param mask luacl.Operand
---@return luacl.Array
---@return integer count
function methods.partition(a, mask) end

---A mask of the places in a vector where the whole of `sequence` starts.
---@param a luacl.Operand
---@param sequence luacl.Operand
---@return luacl.Array
function methods.matches(a, sequence) end

---For each axis of a shape, the index that a flat position has on it. A number gives numbers.
---@param positions luacl.Operand
---@param shape luacl.Shape
---@return any ...
function methods.unravel(positions, shape) end

---Each value once, sorted; then, if asked for, its count, and each element's place among them.
---@param a luacl.Operand
---@param options? { counts: boolean?, inverse: boolean? }
---@return luacl.Array values
---@return luacl.Array ...
function methods.unique(a, options) end

---A mask of the elements of `a` that are in `set`.
---@param a luacl.Operand
---@param set luacl.Operand
---@return luacl.Array
function methods.isin(a, set) end

---Counts in equal bins from `first` to `last`, or over the data's range; or between given edges.
---@param a luacl.Operand
---@param bins integer|luacl.Array|number[]
---@param first? number
---@param last? number
---@return luacl.Array counts
---@return luacl.Array edges
function methods.histogram(a, bins, first, last) end

---At position v, how often the integer v occurs, or the sum of its weights. Values start at 1.
---@param a luacl.Operand
---@param weights? luacl.Operand
---@param options? { length: integer? }
---@return luacl.Array
function methods.bincount(a, weights, options) end

---Numbers strings from 1, as they first appear.
---@param strings string[]
---@return luacl.Array codes
---@return string[] labels
function cl.factorize(strings) end

---The key of each run of equal keys, and the fold of its values; "add" by default.
---@param keys luacl.Operand
---@param values luacl.Operand
---@param operation? luacl.Fold
---@return luacl.Array keys
---@return luacl.Array totals
function methods.reduce_by_key(keys, values, operation) end

---The running fold of the values, which starts again at each run of equal keys.
---@param keys luacl.Operand
---@param values luacl.Operand
---@param operation? luacl.Fold
---@return luacl.Array
function methods.scan_by_key(keys, values, operation) end

---Folds the rows from each of the ascending `starts` up to the next; "add" by default.
---@param values luacl.Operand
---@param starts luacl.Operand
---@param operation? luacl.Fold
---@param identity? luacl.Scalar What an empty segment gives, where the operation is a function.
---@return luacl.Array
function methods.reduce_segments(values, starts, operation, identity) end
