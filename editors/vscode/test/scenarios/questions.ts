// The commands that list answers.

import type { Scenarios } from '../workbench.ts';

export const questions: Scenarios = {
  async 'Who Can lists the answers, and opens the deciding line'(workbench) {
    await workbench.open('CLAUDE.md');
    await workbench.expectText(workbench.statusItem, /instructions/);
    await workbench.runCommand('agentmd: Who Can');
    await workbench.expectText(workbench.quickPick, /A command, or a call/);
    await workbench.quickPick.locator('input').fill('npm test');
    await workbench.press('Enter');
    await workbench.expectText(workbench.quickPick, /Who can Bash\(npm test\)\?.*runs unasked/s);
    await workbench.screenshot('who-can');
    await workbench.quickPick.locator('input').fill('tester');
    await workbench.quickPick.locator('.monaco-list-row', { hasText: 'settings.json:3' }).first().click();
    await workbench.expectLine('.claude/settings.json', 3);
  },

  async 'a source file lists its instructions, and opens them'(workbench) {
    await workbench.open('src/main.js');
    await workbench.runCommand('agentmd: Show Instructions for This File');
    await workbench.expectText(workbench.quickPick, /Instructions for src\/main\.js/);
    await workbench.screenshot('instructions');
    await workbench.quickPick
      .locator('.monaco-list-row', { hasText: /CLAUDE\.md.*at the start/ })
      .first()
      .click();
    await workbench.editorOf('CLAUDE.md').waitFor();
  },
};
