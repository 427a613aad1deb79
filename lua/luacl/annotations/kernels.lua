---@meta
-- Kernels of your own.

---@alias luacl.Values table<string, luacl.Operand>
---@alias luacl.LoopFold "add"|"mul"|"min"|"max"|"any"|"all"|function
---@alias luacl.Statements fun(values: luacl.Values, options?: { size: integer? })
---@alias luacl.Kernel fun(range: luacl.KernelRange, ...: luacl.Operand)

---@class luacl.FnOptions
---@field steps? integer The most turns that all of one element's loops may take.

---@class luacl.LoopOptions: luacl.FnOptions
---@field reduce? luacl.LoopFold|luacl.LoopFold[] How to reduce the body's results, or each of them.
---@field identity? luacl.Scalar|luacl.Scalar[] What a reduction starts from. A function needs it.

---@class luacl.DefineOptions
---@field dtype? luacl.Dtype The result's type; by default the promoted type of the arguments.
---@field preamble? string OpenCL C for helper functions.

---@class luacl.StatementOptions
---@field types? table<string, luacl.Dtype> The types that the named values must have.
---@field preamble? string OpenCL C for helper functions.

---@class luacl.KernelRange
---@field global integer|integer[] The work-items, in 1 to 3 dimensions.
---@field group? integer|integer[] The work-items in a group; by default the driver chooses.

---@class luacl
local cl = {}

---The value of an expression in Lua's grammar, with elementwise comparisons and logic. The text is
---parsed, never run, so it may come from anyone. A result with no axes is a Lua value.
---@param text string
---@param values? luacl.Values
---@return any
function cl.expr(text, values) end

---Compiles a Lua function for arrays, which broadcast. Given no array, it calls `f` as it is.
---@param f function
---@param options? luacl.FnOptions
---@return fun(...: any): ...
function cl.fn(f, options) end

---Compiles a loop's body, and runs its turns on the device in any order. It also takes a step after
---`last`, or two ranges `{ first, last, step }`. Returns the reductions, if any.
---@param first integer
---@param last number
---@param body function
---@param options? luacl.LoopOptions
---@return any ...
---@overload fun(first: integer, last: number, step: integer, body: function, options?: table): ...
---@overload fun(rows: integer[], columns: integer[], body: function, options?: table): ...
function cl.parallel_for(first, last, body, options) end

---Adds to an element, atomically in the body of a parallel loop.
---@param a luacl.Array
---@param index integer
---@param amount number
function cl.atomic_add(a, index, amount) end

---A new operation from OpenCL C that returns one value. It fuses like a built-in one.
---@param name string
---@param parameters string[]
---@param body string
---@param options? luacl.Dtype|luacl.DefineOptions
---@return fun(...: luacl.Operand): luacl.Array
function cl.define(name, parameters, body, options) end

---A kernel that runs OpenCL C statements over named arrays and numbers, for each `i` from 0.
---@param statements string
---@param options? luacl.StatementOptions
---@return luacl.Statements
function cl.elementwise(statements, options) end

---Builds OpenCL C, in which each `${NAME}` stands for a substitution. Gives its kernels by name.
---@param source string
---@param substitutions? table<string, string|number|boolean>
---@return table<string, luacl.Kernel>
function cl.program(source, substitutions) end
