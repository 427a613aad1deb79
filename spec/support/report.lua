-- Busted's output: a line for each file, then the failures, and last "N passed, N failed".
return function()
  local busted = require "busted"
  local handler = require "busted.outputHandlers.base"()

  local function show_file(file)
    io.stdout:write(("%-36s %6.1f s\n"):format(file.name, file.duration)):flush()
    return nil, true
  end

  local function show_problems(problems)
    for _, problem in ipairs(problems) do
      print(("\nFAILED %s\n%s"):format(problem.name, problem.message))
    end
  end

  local function show_totals()
    show_problems(handler.failures)
    show_problems(handler.errors)
    local failed = handler.failuresCount + handler.errorsCount
    print(("\n%d passed, %d failed"):format(handler.successesCount, failed))
    return nil, true
  end

  busted.subscribe({ "file", "end" }, show_file)
  busted.subscribe({ "suite", "end" }, show_totals)
  return handler
end
