vim.filetype.add({
  extension = { mdc = 'markdown' },
  filename = { ['.cursorrules'] = 'markdown', ['.windsurfrules'] = 'markdown', ['.clinerules'] = 'markdown' },
  pattern = {
    ['.*/%.clinerules/.*%.txt'] = 'markdown',
    ['.*/%.codex/rules/.*%.rules'] = 'starlark',
  },
})
