-- A table in the quickfix window, whose rows open a line.

local M = {}

---@class agentmd.Row
---@field cells string[]
---@field uri string?
---@field line integer? Counts from 0.

---@param cells string[]
---@param location lsp.Location?
---@return agentmd.Row
function M.row(cells, location)
  return { cells = cells, uri = location and location.uri, line = location and location.range.start.line }
end

---@param rows agentmd.Row[]
---@return integer[]
local function column_widths(rows)
  local widths = {}
  for _, row in ipairs(rows) do
    for column, cell in ipairs(row.cells) do
      widths[column] = math.max(widths[column] or 0, vim.fn.strdisplaywidth(cell))
    end
  end
  return widths
end

---@param title string
---@param rows agentmd.Row[]
function M.open(title, rows)
  local widths = column_widths(rows)
  local items = vim.tbl_map(function(row)
    local text = ''
    for column, cell in ipairs(row.cells) do
      text = text .. cell .. (' '):rep(2 + widths[column] - vim.fn.strdisplaywidth(cell))
    end
    local place = row.uri and { filename = vim.uri_to_fname(row.uri), lnum = (row.line or 0) + 1 } or {}
    return vim.tbl_extend('error', place, { text = (text:gsub(' +$', '')) })
  end, rows)
  vim.fn.setqflist({}, ' ', {
    title = title,
    items = items,
    -- The default `file|line|` prefix would break the columns.
    quickfixtextfunc = function(range)
      local shown = vim.list_slice(vim.fn.getqflist({ id = range.id, items = 0 }).items, range.start_idx, range.end_idx)
      return vim.tbl_map(function(item)
        return item.text
      end, shown)
    end,
  })
  vim.cmd('botright copen')
  vim.bo.syntax = ''
end

return M
