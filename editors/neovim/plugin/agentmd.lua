vim.api.nvim_create_user_command('AgentmdInventory', function()
  require('agentmd.inventory').show()
end, { desc = "List the workspace's agents in the quickfix window, riskiest first" })

vim.api.nvim_create_user_command('AgentmdCan', function(command)
  require('agentmd.questions').who_can(command.args)
end, { nargs = 1, desc = 'List who can make a call, such as `git push` or `Read(.env)`, and the line that decides' })

vim.api.nvim_create_user_command('AgentmdInstructions', function()
  require('agentmd.questions').instructions()
end, { desc = 'List the instruction files that apply to the current file' })
