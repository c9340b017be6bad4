// The Permissions view, the lenses and the status item.

import assert from 'node:assert/strict';
import { rmSync, writeFileSync } from 'node:fs';
import type { Scenarios } from '../workbench.ts';

export const view: Scenarios = {
  async 'the status item names the profile of each type of file'(workbench) {
    const profiles = {
      '.claude/agents/auditor.md': /claude-agent/,
      '.github/instructions/tests.instructions.md': /copilot-instructions/,
      '.github/prompts/summarise.prompt.md': /copilot-prompt/,
      '.cursor/rules/style.mdc': /cursor-rule/,
      '.clinerules/naming.txt': /cline-rule/,
      '.cursorrules': /instructions/,
      '.claude/skills/deploy/SKILL.md': /claude-skill/,
      'notes.md': /^$/,
    };
    for (const [path, profile] of Object.entries(profiles)) {
      await workbench.open(path);
      await workbench.expectText(workbench.statusItem, profile);
    }
  },

  async 'the status item explains a file that is no agent'(workbench) {
    await workbench.open('CLAUDE.md');
    await workbench.expectText(workbench.editor.locator('.codelens-decoration'), /Claude Code.*loaded at the start/);
    await workbench.expectText(workbench.statusItem, /instructions/);
    await workbench.clickUntil(workbench.statusItem, workbench.notifications, /instructions.*loaded at the start/s);
    await workbench.runCommand('Notifications: Clear All Notifications');
  },

  async 'the code lens reveals the agent, in a group of equal risk'(workbench) {
    await workbench.runCommand('View: Close All Editors');
    await workbench.open('agents/release-notes.md');
    const lens = workbench.editor.locator('.codelens-decoration a', { hasText: 'can mutate' });
    await workbench.clickUntil(lens, workbench.permissions.locator('.selected'), /release-notes/);
    await workbench.expectText(workbench.row('inheritMcp: true'), /misspelt|typo/);
    await workbench.expectText(workbench.row('commands run unasked'), /2/);
    assert.deepEqual((await workbench.agentNames()).slice(0, 2), ['release-notes', 'bench']);
  },

  async 'a row opens the line that decides it, also in the settings'(workbench) {
    await workbench.runCommand('View: Close All Editors');
    await workbench.row('shell').click();
    await workbench.expectLine('agents/release-notes.md', 4);
    await workbench.row('release-notes').locator('.monaco-tl-twistie').click();
    await workbench.row('tester').locator('.monaco-tl-twistie').click();
    await workbench.row('shell').filter({ hasText: 'some commands' }).click();
    await workbench.expectLine('.claude/settings.json', 3);
    await workbench.row('tester').locator('.monaco-tl-twistie').click();
  },

  async 'a main session lists what runs unasked'(workbench) {
    await workbench.runCommand('View: Close All Editors');
    await workbench.showPermissions();
    await workbench.row('Claude Code').locator('.monaco-tl-twistie').click();
    await workbench.row('Bash(npm test *)').click();
    await workbench.expectLine('.claude/settings.json', 3);
  },

  async 'it follows files on disk, shows names as text, and tells namesakes apart'(workbench) {
    const name = '$(zap) **added**';
    const paths = ['.claude/agents/one.md', '.claude/agents/two.md'];
    const text = `---\nname: "${name}"\ndescription: Added outside.\npermissionMode: bypassPermissions\n---\n`;
    await workbench.showPermissions();
    for (const path of paths) writeFileSync(path, text);
    await workbench.expectText(workbench.row(name), /one\.md.*two\.md|two\.md.*one\.md/s);
    for (const path of paths) rmSync(path);
    await workbench.expectText(workbench.row(name), /^$/);
  },
};
