-- Finishes the server's edits of other files, so that none stays in a hidden and unsaved buffer.

local M = {}

local ENCODING = 'utf-16'

---@class agentmd.Show
---@field uri string
---@field selection lsp.Range
---@field save boolean Whether an action has just edited it, and it holds no unsaved edit of the user's own.
---@field reveal boolean Whether it has to be shown even if it could be saved.

---@param uri string
---@return boolean # Whether the file is saved now.
local function save(uri)
  local buffer = vim.uri_to_bufnr(uri)
  vim.api.nvim_buf_call(buffer, function()
    vim.cmd.update({ mods = { emsg_silent = true, silent = true } })
  end)
  return not vim.bo[buffer].modified
end

---@param show agentmd.Show
function M.show(show)
  if show.save and save(show.uri) and not show.reveal then
    vim.notify('Saved ' .. vim.fn.fnamemodify(vim.uri_to_fname(show.uri), ':.'))
  else
    vim.lsp.util.show_document({ uri = show.uri, range = show.selection }, ENCODING, { reuse_win = true })
  end
end

--- A move happens on disk at once, so the edits that belong with it are saved too.
---@param failure lsp.ResponseError?
---@param edit lsp.WorkspaceEdit?
function M.rename(failure, edit)
  if not edit then
    vim.notify(failure and failure.message or 'There is no agent or skill to rename here.', vim.log.levels.WARN)
    return
  end
  for _, step in ipairs(edit.documentChanges or {}) do
    vim.lsp.util.apply_workspace_edit({ documentChanges = { step } }, ENCODING)
    if step.textDocument and not save(step.textDocument.uri) then
      vim.notify(vim.uri_to_fname(step.textDocument.uri) .. ' could not be saved.', vim.log.levels.WARN)
    end
  end
end

return M
