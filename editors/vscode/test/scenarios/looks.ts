// The view, the lenses, hints, a hover and Problems together, in two themes. The manual's screenshot comes from here.

import assert from 'node:assert/strict';
import type { Scenarios, Workbench } from '../workbench.ts';

async function showOverview(workbench: Workbench, theme: string): Promise<void> {
  await workbench.setTheme(theme);
  await workbench.open('agents/release-notes.md');
  const lens = workbench.editor.locator('.codelens-decoration a', { hasText: 'commands run unasked' });
  await workbench.clickUntil(lens, workbench.row('inheritMcp: true'), /misspelt|typo/);
  await workbench.goTo(3, 4);
  await workbench.expectText(workbench.editor.locator('.view-lines'), /inheritMCP: false.*true/);
  await workbench.expectText(workbench.problems, /triage\.md/);
  assert.match(await workbench.showHover(), /inheritMcp.*Applied: true/s);
}

export const looks: Scenarios = {
  async 'in a light theme'(workbench) {
    await workbench.runCommand('View: Close All Editors');
    await workbench.showPermissions();
    await workbench.widenSideBar(80);
    await workbench.runCommand('Problems: Focus on Problems View');
    await showOverview(workbench, 'Light Modern');
  },

  async 'in a dark theme'(workbench) {
    await showOverview(workbench, 'Dark Modern');
  },

  async 'the defaults of a Claude Code agent are not cut off'(workbench) {
    await workbench.open('.claude/agents/tester.md');
    await workbench.expectText(workbench.editor.locator('.view-lines'), /defaults: permissionMode: the parent's mode/);
    await workbench.expectText(workbench.editor.locator('.codelens-decoration'), /decided in \.claude\/settings\.json/);
  },
};
