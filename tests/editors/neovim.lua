-- Tests editors/neovim in headless Neovim. Started by `run`, in the workspace.

local TIMEOUT_MS = 120000

---@param name string
---@param body fun()
local function test(name, body)
  if not vim.regex('\\v' .. (vim.env.ONLY or '')):match_str(name) then
    return
  end
  local ok, failure = xpcall(body, debug.traceback)
  io.stdout:write(ok and ('ok - %s\n'):format(name) or ('not ok - %s\n%s\n'):format(name, failure))
  vim.cmd('silent cclose | silent tabonly | silent only')
end

---@param actual any
---@param expected any
local function assert_equal(actual, expected)
  assert(vim.deep_equal(actual, expected), ('expected %s, got %s'):format(vim.inspect(expected), vim.inspect(actual)))
end

---@param read fun(): string
---@param pattern string
local function wait_for(read, pattern)
  local found = vim.wait(TIMEOUT_MS, function()
    return read():find(pattern) ~= nil
  end, 20)
  assert(found, ('never saw %q in:\n%s'):format(pattern, read()))
end

---@param buffer integer?
---@return string
local function text(buffer)
  return table.concat(vim.api.nvim_buf_get_lines(buffer or 0, 0, -1, true), '\n')
end

---@param items table[]
---@param describe fun(item: table): string
---@return string
local function lines(items, describe)
  return table.concat(vim.tbl_map(describe, items), '\n')
end

---@return string # Each as `line:flagged text:message`.
local function diagnostics()
  return lines(vim.diagnostic.get(0), function(found)
    local flagged = vim.fn.getline(found.lnum + 1):sub(found.col + 1, found.end_col)
    return ('%d:%s:%s'):format(found.lnum + 1, flagged, found.message)
  end)
end

---@return string
local function notes_beside_text()
  return lines(vim.api.nvim_buf_get_extmarks(0, -1, 0, -1, { details = true }), function(mark)
    return vim.inspect({ mark[4].virt_text, mark[4].virt_lines })
  end)
end

---@param path string
---@return vim.lsp.Client
local function open(path)
  vim.cmd.drop({ path, mods = { silent = true } })
  local filter = { name = 'agentmd', bufnr = vim.api.nvim_get_current_buf() }
  local is_attached = vim.wait(TIMEOUT_MS, function()
    return #vim.lsp.get_clients(filter) > 0
  end)
  assert(is_attached, 'agentmd did not attach to ' .. path)
  return vim.lsp.get_clients(filter)[1]
end

---@return string # Each as `path:line rule`, for every file.
local function all_problems()
  return lines(vim.diagnostic.get(), function(found)
    return ('%s:%d %s'):format(vim.api.nvim_buf_get_name(found.bufnr), found.lnum + 1, found.code)
  end)
end

---@param read fun(): string
---@param pattern string
local function wait_for_absence(read, pattern)
  wait_for(function()
    return read():find(pattern) and read() or 'absent'
  end, '^absent$')
end

---@param path string
---@return string
local function saved(path)
  return table.concat(vim.fn.readfile(path), '\n')
end

---@param name string
---@return string # The path of a new agent with a misspelt key on line 4.
local function write_typo(name)
  local path = ('.claude/agents/%s.md'):format(name)
  vim.fn.writefile({ '---', 'name: ' .. name, 'description: d', 'tool: Read', '---', 'Text' }, path)
  return path
end

--- Opens a new agent with a misspelt key, and chooses the action whose title has these words.
---@param name string
---@param words string
local function act_on_typo(name, words)
  open(write_typo(name))
  wait_for(diagnostics, '4:tool:')
  vim.api.nvim_win_set_cursor(0, { 4, 0 })
  vim.lsp.buf.code_action({
    apply = true,
    filter = function(action)
      return action.title:find(words, 1, true) ~= nil
    end,
  })
end

---@return string
local function hover_text()
  local window = vim.b.lsp_floating_preview
  return window and vim.api.nvim_win_is_valid(window) and text(vim.api.nvim_win_get_buf(window)) or ''
end

---@return string
local function current_file()
  return vim.fn.expand('%:.')
end

---@return string
local function health_report()
  vim.cmd('silent checkhealth agentmd')
  wait_for(text, 'Enabled')
  return text()
end

test('the inventory lists agents riskiest first, before any file is open', function()
  vim.cmd.AgentmdInventory()
  wait_for(text, '^agents/release%-notes%.md +agent%-md +can mutate[^\n]*unasked\nagents/bench%.md ')
  wait_for(text, 'auditor%.md +claude%-agent +read%-only')
  wait_for(text, 'Claude Code +main session +some commands run unasked\n +runs unasked +Bash%(npm test %*%)')
  vim.cmd('silent cc 2')
  assert_equal(vim.fn.expand('%:t'), 'bench.md')
end)

test('closed files have diagnostics, which follow the disk', function()
  open('CLAUDE.md')
  wait_for(all_problems, 'agents/triage%.md:3 misspelt%-key')
  write_typo('passing')
  wait_for(all_problems, 'passing%.md:4 misspelt%-key')
  os.remove('.claude/agents/passing.md')
  wait_for_absence(all_problems, 'passing%.md')
end)

for _, case in ipairs({
  { path = 'agents/triage.md', line = 3, fixed = '\ninheritMcp: false\n' },
  { path = 'agents/unicode.md', line = 2, fixed = '\n{model: é😀, inheritMcp: false}\n' },
}) do
  test(case.path .. ': a diagnostic covers the typo', function()
    open(case.path)
    wait_for(diagnostics, case.line .. ':inherit_mcp:[^\n]*typo for `inheritMcp`')
  end)

  test(case.path .. ': hover gives the applied value', function()
    assert(vim.fn.search('inherit_mcp') > 0)
    vim.lsp.buf.hover()
    wait_for(hover_text, 'inheritMcp.*Applied: `true`')
  end)

  test(case.path .. ': the preferred fix applies', function()
    vim.lsp.buf.code_action({
      apply = true,
      filter = function(action)
        return action.isPreferred == true and action.title:find('inheritMcp') ~= nil
      end,
    })
    wait_for(text, case.fixed)
    wait_for_absence(diagnostics, '`inherit_mcp`')
  end)
end

test('hints and the code lens show without being asked for', function()
  open('agents/bench.md')
  wait_for(function()
    vim.cmd('redraw!')
    return notes_beside_text()
  end, 'commands run unasked')
  wait_for(function()
    return vim.inspect(vim.lsp.inlay_hint.get({ bufnr = 0 }))
  end, 'inheritMcp')
end)

test('completion offers the keys that are missing', function()
  local client = open('agents/draft.md')
  vim.api.nvim_win_set_cursor(0, { 3, 0 })
  local params = vim.lsp.util.make_position_params(0, client.offset_encoding)
  local result = assert(client:request_sync('textDocument/completion', params, TIMEOUT_MS, 0)).result
  local labels = vim.tbl_map(function(item)
    return item.label
  end, result.items or result)
  assert(vim.list_contains(labels, 'commandExecutionPolicy'), vim.inspect(labels))
  assert(not vim.list_contains(labels, 'subagent'), vim.inspect(labels))
end)

test('the inventory follows an unsaved edit, on the same server', function()
  open('agents/draft.md')
  vim.fn.setline(3, 'commandExecutionPolicy: allow')
  wait_for(diagnostics, 'without approval')
  vim.cmd.AgentmdInventory()
  wait_for(text, '\nagents/draft%.md[^\n]*unasked')
  assert_equal(#vim.lsp.get_clients({ name = 'agentmd' }), 1)
end)

test('files that Neovim does not know as Markdown reach the server', function()
  open('.cursorrules')
  open('.clinerules/naming.txt')
  open('.cursor/rules/style.mdc')
  wait_for(diagnostics, '2:always_apply:[^\n]*alwaysApply')
end)

test('Suppress with no configuration creates and saves one', function()
  act_on_typo('first', 'Suppress')
  wait_for_absence(diagnostics, 'tool')
  assert(saved('.agentmd.yaml'):find('^version: 1\nsuppressions:\n.*first%.md'), saved('.agentmd.yaml'))
  assert_equal(current_file(), '.claude/agents/first.md')
end)

test('Suppress with a saved configuration adds to it and saves it', function()
  act_on_typo('second', 'Suppress')
  wait_for_absence(diagnostics, 'tool')
  local config = saved('.agentmd.yaml')
  assert(config:find('first%.md.*second%.md') and not config:find('suppressions:.*suppressions:'), config)
end)

test('Suppress with an unsaved configuration shows it, and saves nothing', function()
  open('.agentmd.yaml')
  vim.fn.append(0, { '# One', '# Two' })
  act_on_typo('third', 'Suppress')
  wait_for(current_file, '^%.agentmd%.yaml$')
  wait_for(text, '^# One\n# Two\nversion: 1\nsuppressions:\n.*second%.md.*third%.md')
  wait_for_absence(all_problems, 'third%.md')
  assert(not saved('.agentmd.yaml'):find('third'))
end)

test('Suppress with a broken configuration leads to the mistake', function()
  open('.agentmd.yaml')
  vim.fn.setline(1, 'exlude: []')
  wait_for(diagnostics, '1:exlude:Unknown key')
  local before = text()
  act_on_typo('fourth', 'first mend line 1')
  wait_for(current_file, '^%.agentmd%.yaml$')
  assert_equal({ text(), vim.fn.line('.') }, { before, 1 })
  vim.cmd('silent edit!')
end)

test('after a rename the tree on disk is consistent', function()
  open('.claude/skills/lint/SKILL.md')
  vim.cmd.AgentmdInventory()
  wait_for(text, 'tester')
  vim.cmd('silent cclose')
  vim.api.nvim_win_set_cursor(0, { 2, 7 })
  vim.lsp.buf.rename('tidy')
  wait_for(current_file, '^%.claude/skills/tidy/SKILL%.md$')
  assert(saved('.claude/skills/tidy/SKILL.md'):find('\nname: tidy\n'))
  assert(saved('.claude/agents/tester.md'):find('skills: [tidy]', 1, true))
  assert(saved('CLAUDE.md'):find('(.claude/skills/tidy/SKILL.md)', 1, true))
  assert_equal(vim.fn.isdirectory('.claude/skills/lint'), 0)
end)

test('a settings file has hover, and other JSON is left alone', function()
  open('package.json')
  local other = vim.api.nvim_get_current_buf()
  open('.claude/settings.json')
  assert(vim.fn.search('npm test') > 0)
  vim.lsp.buf.hover()
  wait_for(hover_text, '`npm test`')
  assert_equal({ vim.diagnostic.get(other), vim.lsp.inlay_hint.is_enabled({ bufnr = other }) }, { {}, false })
end)

test(':AgentmdCan lists who can make a call, and opens the deciding line', function()
  vim.cmd.AgentmdCan('npm test')
  wait_for(text, 'allow +tester +Claude Code +[^\n]*settings%.json:3')
  assert(vim.fn.search('tester') > 0)
  vim.cmd('silent .cc')
  assert_equal({ current_file(), vim.fn.line('.') }, { '.claude/settings.json', 3 })
end)

test(':AgentmdInstructions lists what applies to a source file, and opens it', function()
  vim.cmd('silent edit src/main.js')
  vim.cmd.AgentmdInstructions()
  wait_for(text, 'Claude Code +CLAUDE%.md +at the start')
  assert(vim.fn.search('Claude Code', 'c') > 0)
  vim.cmd('silent .cc')
  assert_equal(current_file(), 'CLAUDE.md')
end)

test(':checkhealth finds the server', function()
  local report = health_report()
  assert(report:find('OK agentmd %d') and report:find('Running in') and not report:find('ERROR'), report)
end)

test(':checkhealth says what to do about a missing server', function()
  vim.lsp.config('agentmd', { cmd = { 'no-such-agentmd', 'server' } })
  local report = health_report()
  assert(report:find('ERROR `no%-such%-agentmd` is not found') and report:find('on PATH'), report)
end)
