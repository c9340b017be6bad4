local ROOT_MARKERS = { '.git', '.agentmd.yaml' }

---@param buffer integer
local function show_hints_and_lenses(buffer)
  vim.lsp.inlay_hint.enable(true, { bufnr = buffer })
  vim.lsp.codelens.enable(true, { bufnr = buffer })
end

---@type vim.lsp.Config
return {
  cmd = { 'agentmd', 'server' },
  -- The server is silent on files that no runtime reads.
  filetypes = { 'markdown', 'json', 'jsonc', 'toml', 'starlark', 'yaml' },
  root_markers = ROOT_MARKERS,
  root_dir = function(buffer, attach)
    local name = vim.fs.basename(vim.api.nvim_buf_get_name(buffer))
    if vim.bo[buffer].filetype ~= 'yaml' or name == '.agentmd.yaml' then
      attach(vim.fs.root(buffer, ROOT_MARKERS))
    end
  end,
  -- Both are off by default, and they are what shows an agent's permissions unasked. The switch covers every server
  -- of a buffer, so other JSON and TOML files are left as the user has them.
  on_attach = function(client, buffer)
    if vim.bo[buffer].filetype == 'markdown' then
      show_hints_and_lenses(buffer)
      return
    end
    ---@diagnostic disable-next-line: param-type-mismatch -- Neovim's type lists only the standard methods.
    client:request('agentmd/file', { uri = vim.uri_from_bufnr(buffer) }, function(_, entry)
      if entry and vim.api.nvim_buf_is_valid(buffer) then
        show_hints_and_lenses(buffer)
      end
    end)
  end,
  commands = {
    ['agentmd.show'] = function(command)
      require('agentmd.edits').show(command.arguments[1] --[[@as agentmd.Show]])
    end,
    ['editor.action.triggerSuggest'] = function()
      vim.lsp.completion.get()
    end,
  },
  handlers = {
    ['textDocument/rename'] = function(failure, edit)
      require('agentmd.edits').rename(failure, edit)
    end,
  },
}
