-- :checkhealth agentmd

local M = {}

local VERSION_TIMEOUT_MS = 10000

---@param command string
local function check_executable(command)
  local advice = {
    'Put `agentmd` on PATH, or name it in init.lua:',
    "vim.lsp.config('agentmd', { cmd = { '/path/to/agentmd', 'server' } })",
  }
  if vim.fn.executable(command) == 0 then
    vim.health.error(('`%s` is not found, or is not executable'):format(command), advice)
    return
  end
  local result = vim.system({ command, '--version' }, { text = true }):wait(VERSION_TIMEOUT_MS)
  if result.code == 0 and vim.startswith(result.stdout, 'agentmd ') then
    vim.health.ok(('%s at %s'):format(vim.trim(result.stdout), vim.fn.exepath(command)))
  else
    vim.health.error(('`%s --version` does not answer as agentmd'):format(command), advice)
  end
end

local function check_clients()
  local clients = vim.lsp.get_clients({ name = 'agentmd' })
  if #clients == 0 then
    vim.health.info('Not running. It starts when a Markdown, JSON or TOML file is opened.')
  end
  for _, client in ipairs(clients) do
    vim.health.ok('Running in ' .. (client.root_dir or 'no workspace, as neither .git nor .agentmd.yaml was found'))
  end
end

function M.check()
  vim.health.start('agentmd')
  if vim.fn.has('nvim-0.12') == 0 then
    vim.health.error('Neovim 0.12 or later is needed')
    return
  end
  local cmd = vim.lsp.config.agentmd.cmd
  if type(cmd) == 'table' then
    check_executable(cmd[1])
  end
  if vim.lsp.is_enabled('agentmd') then
    vim.health.ok('Enabled')
  else
    vim.health.warn('Not enabled', "Add vim.lsp.enable('agentmd') to init.lua")
  end
  check_clients()
end

return M
