-- "Who can…?", and the instructions that apply to a file, as quickfix lists.

local quickfix = require('agentmd.quickfix')
local server = require('agentmd.server')

local M = {}

---@class agentmd.Answer
---@field runtime string
---@field project string
---@field agent string|vim.NIL Null for the main session.
---@field decision 'allow'|'ask'|'deny'|vim.NIL
---@field why string
---@field place string|vim.NIL
---@field location lsp.Location|vim.NIL
---@field guards integer
---@field through string[]

---@param answer agentmd.Answer
---@return agentmd.Row
local function answer_row(answer)
  local place = server.optional(answer.place)
  local reasons = { place and ('%s (%s)'):format(answer.why, place) or answer.why }
  if answer.guards > 0 then
    table.insert(reasons, 'a hook sees the call')
  end
  if #answer.through > 0 then
    table.insert(reasons, 'gets further through ' .. table.concat(answer.through, ', '))
  end
  return quickfix.row({
    server.optional(answer.decision) or 'unknown',
    server.optional(answer.agent) or 'main session',
    answer.project == '' and answer.runtime or ('%s in %s'):format(answer.runtime, answer.project),
    table.concat(reasons, ' · '),
  }, server.optional(answer.location))
end

---@param call string As `agentmd can` takes it.
function M.who_can(call)
  ---@param result { call: string, answers: agentmd.Answer[] }
  server.ask('agentmd/can', { call = call }, function(result)
    if #result.answers == 0 then
      vim.notify('No runtime has files of its own in this workspace')
    else
      quickfix.open(('Who can %s?'):format(result.call), vim.tbl_map(answer_row, result.answers))
    end
  end)
end

function M.instructions()
  local name = vim.fn.expand('%:.')
  if name == '' or vim.bo.buftype ~= '' then
    vim.notify('Open a file first, to see the instructions that apply to it', vim.log.levels.WARN)
    return
  end
  ---@param result { files: { runtime: string, uri: string, path: string, summary: string }[] }
  server.ask('agentmd/instructions', { uri = vim.uri_from_bufnr(0) }, function(result)
    local rows = vim.tbl_map(function(file)
      return { cells = { file.runtime, file.path, file.summary }, uri = file.uri }
    end, result.files)
    if #rows == 0 then
      vim.notify('No instructions apply to ' .. name)
    else
      quickfix.open('Instructions for ' .. name, rows)
    end
  end)
end

return M
