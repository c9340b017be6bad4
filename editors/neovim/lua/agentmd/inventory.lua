-- The workspace's agents, riskiest first, and then each runtime's main session, as a quickfix list.

local quickfix = require('agentmd.quickfix')
local server = require('agentmd.server')

local M = {}

---@class agentmd.Entry
---@field uri string
---@field path string From its root.
---@field profile string
---@field headline string
---@field line integer Counts from 0.

---@class agentmd.Fact
---@field label string
---@field detail string
---@field location lsp.Location|vim.NIL

---@class agentmd.MainSession
---@field runtime string
---@field project string
---@field headline string
---@field location lsp.Location|vim.NIL
---@field unasked agentmd.Fact[]
---@field launches agentmd.Fact[]

---@param rows agentmd.Row[]
---@param heading string
---@param facts agentmd.Fact[]
local function add_facts(rows, heading, facts)
  for _, fact in ipairs(facts) do
    local cells = { '', heading, ('%s (%s)'):format(fact.label, fact.detail) }
    table.insert(rows, quickfix.row(cells, server.optional(fact.location)))
  end
end

function M.show()
  ---@param inventory { files: agentmd.Entry[], sessions: agentmd.MainSession[] }
  server.ask('agentmd/inventory', vim.empty_dict(), function(inventory)
    local rows = vim.tbl_map(function(entry)
      return { cells = { entry.path, entry.profile, entry.headline }, uri = entry.uri, line = entry.line }
    end, inventory.files)
    for _, session in ipairs(inventory.sessions) do
      local name = session.project == '' and session.runtime or ('%s in %s'):format(session.runtime, session.project)
      table.insert(rows, quickfix.row({ name, 'main session', session.headline }, server.optional(session.location)))
      add_facts(rows, 'runs unasked', session.unasked)
      add_facts(rows, 'starts by itself', session.launches)
    end
    if #rows == 0 then
      vim.notify('agentmd found no agents in this workspace')
    else
      quickfix.open('Agents, riskiest first', rows)
    end
  end)
end

return M
