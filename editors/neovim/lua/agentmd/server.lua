-- Puts a question to the workspace's server from any buffer, and starts the server if it has to.

local M = {}

local INDEX_POLL_MS = 100

---@param client vim.lsp.Client
---@param method string
---@param params table
---@param on_answer fun(answer: any)
local function ask_once_indexed(client, method, params, on_answer)
  local function retry()
    vim.defer_fn(function()
      ask_once_indexed(client, method, params, on_answer)
    end, INDEX_POLL_MS)
  end
  if client:is_stopped() then
    vim.notify('The agentmd server stopped. See :checkhealth agentmd', vim.log.levels.ERROR)
    return
  elseif not client.initialized then
    retry()
    return
  end
  ---@diagnostic disable-next-line: param-type-mismatch -- Neovim's type lists only the standard methods.
  client:request(method, params, function(failure, answer)
    if failure then
      vim.notify('agentmd: ' .. failure.message, vim.log.levels.ERROR)
    elseif answer.indexing then
      retry()
    else
      on_answer(answer)
    end
  end)
end

---@param method string
---@param params table
---@param on_answer fun(answer: any)
function M.ask(method, params, on_answer)
  local config = vim.deepcopy(assert(vim.lsp.config.agentmd))
  config.root_dir = vim.fs.root(0, config.root_markers) or vim.fn.getcwd()
  local id = vim.lsp.start(config, { attach = false, silent = true })
  local client = id and vim.lsp.get_client_by_id(id)
  if client then
    ask_once_indexed(client, method, params, on_answer)
  else
    vim.notify('The agentmd server cannot start. See :checkhealth agentmd', vim.log.levels.ERROR)
  end
end

--- JSON's null as nil.
---@generic T
---@param value T|vim.NIL
---@return T?
function M.optional(value)
  if value == vim.NIL then
    return nil
  end
  return value
end

return M
