// Hover, fixes and completion in one file.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { eventually } from '../eventually.ts';
import type { Scenarios } from '../workbench.ts';

export const editing: Scenarios = {
  async 'hover gives the finding and the applied value'(workbench) {
    await workbench.open('agents/unicode.md');
    await workbench.editor.locator('.squiggly-error').waitFor();
    await workbench.goTo(2, 17);
    const hover = await workbench.showHover();
    assert.match(hover, /inherit_mcp.* is a typo for .*inheritMcp/);
    assert.match(hover, /inheritMcp.*Applied: true/s);
  },

  async 'the fix applies after non-ASCII text'(workbench) {
    await workbench.chooseAction('Rename to');
    await workbench.editor.locator('.squiggly-error').waitFor({ state: 'detached' });
    await workbench.press('Control+s');
    await eventually(() => {
      assert.match(readFileSync('agents/unicode.md', 'utf8'), /^\{model: é😀, inheritMcp: false\}$/mu);
    });
  },

  async 'accepting a key opens its values, and the view follows before saving'(workbench) {
    await workbench.showPermissions();
    await workbench.open('agents/draft.md');
    await workbench.editor.locator('.codelens-decoration').first().waitFor();
    await workbench.goTo(3, 1);
    await workbench.press('Control+Space');
    for (const label of ['commandExecutionPolicy', 'allow']) {
      await workbench.editor.locator('.suggest-widget .monaco-list-row', { hasText: label }).first().click();
    }
    await workbench.expectText(workbench.editor.locator('.view-lines'), /commandExecutionPolicy: allow/);
    await workbench.expectText(workbench.row('commands run unasked'), /3/);
    assert.doesNotMatch(readFileSync('agents/draft.md', 'utf8'), /allow/);
    await workbench.runCommand('File: Revert File');
  },

  async 'hover explains a rule in a settings file'(workbench) {
    await workbench.open('.claude/settings.json');
    await workbench.expectText(workbench.statusItem, /claude-settings/);
    await workbench.goTo(3, 22);
    assert.match(await workbench.showHover(), /npm test/);
  },
};
