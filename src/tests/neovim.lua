-- What a user does in Neovim, for editors_test.sh. $SCENARIO chooses; a failure is status 1.
local PATIENCE = 30000 -- in milliseconds

local function errors()
  return vim.diagnostic.get(0, { severity = vim.diagnostic.severity.ERROR })
end

local function await_errors(count)
  local arrived = vim.wait(PATIENCE, function() return #errors() == count end, 20)
  assert(arrived, ("expected %d errors: %s"):format(count, vim.inspect(vim.diagnostic.get(0))))
  return errors()[1]
end

local function fix_the_error(marked)
  local found = await_errors(1)
  local text = vim.fn.getline(found.lnum + 1):sub(found.col + 1, found.end_col)
  assert(text:find(marked, 1, true) == 1, "the diagnostic marks " .. text)
  vim.api.nvim_win_set_cursor(0, { found.lnum + 1, found.col })
  vim.ui.select = function(actions, _, choose) choose(actions[1], 1) end
  vim.lsp.buf.code_action()
  await_errors(0)
  vim.cmd("silent write")
end

local scenarios = {}

function scenarios.fix()
  fix_the_error("div")
  -- Text that is not saved is checked too.
  vim.cmd("normal! obra nowhere;")
  assert(await_errors(1).message:find("nowhere"))
end

function scenarios.configure()
  fix_the_error("reduxx")
  vim.fn.writefile({ "target = sm_75" }, ".ptx-tidy")
  assert(await_errors(1).message:find("sm_80"))
end

local passed, problem = pcall(scenarios[vim.env.SCENARIO])
if not passed then
  io.stderr:write(problem, "\n")
end
vim.cmd(passed and "quitall!" or "cquit")
