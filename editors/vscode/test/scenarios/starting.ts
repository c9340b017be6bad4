// Which server runs, and what the user is told when it does not.

import assert from 'node:assert/strict';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { eventually } from '../eventually.ts';
import { BRIEFLY, type Scenarios } from '../workbench.ts';

const WORKSPACE_SERVER = '.vscode/broken-server';
const WORKSPACE_SERVER_RAN = `${WORKSPACE_SERVER}.ran`;

/** Makes the workspace name a server of its own, which records that it ran and then fails. */
export function plantWorkspaceServer(): void {
  mkdirSync('.vscode');
  writeFileSync(WORKSPACE_SERVER, '#!/bin/sh\ntouch "$0.ran"\nexit 1\n', { mode: 0o755 });
  setServerPath(resolve(WORKSPACE_SERVER));
}

function setServerPath(path: string): void {
  writeFileSync('.vscode/settings.json', JSON.stringify({ 'agentmd.path': path }));
}

export const starting: Scenarios = {
  async 'with no tab open, an untrusted workspace is checked by the bundled server and not its own'(workbench) {
    await workbench.expectText(workbench.page.locator('.statusbar'), /Restricted Mode/);
    await workbench.expectText(workbench.problemCount, /^\s*[1-9]/);
    assert.equal(await workbench.activeTab.count(), 0);
    assert(!existsSync(WORKSPACE_SERVER_RAN));
  },

  async 'once trusted, its broken server gets one plain message'(workbench) {
    await workbench.runCommand('Workspaces: Manage Workspace Trust');
    await workbench.page
      .getByRole('button', { name: /^Trust/ })
      .first()
      .click();
    await workbench.expectText(workbench.notifications, /cannot start ".*broken-server".*agentmd\.path/);
    assert(existsSync(WORKSPACE_SERVER_RAN));
    assert.equal(await workbench.notifications.count(), 1);
  },

  async 'the next failure replaces that message, and names a missing server as plain text'(workbench) {
    await workbench.runCommand('View: Close All Editors');
    await workbench.open('agents/unicode.md');
    // Repeated, because VS Code misses writes made before its watcher is up.
    await eventually(async () => {
      setServerPath('[missing](command:agentmd.showLog)');
      await workbench.notifications.filter({ hasText: 'cannot start "[missing]' }).waitFor(BRIEFLY);
    });
    await eventually(async () => {
      assert.deepEqual(await workbench.notifications.getByRole('link').allInnerTexts(), [
        'Open Setting',
        'Show Log',
        'Restart',
      ]);
    });
    await workbench.statusItem.locator('.codicon-error').waitFor();
  },

  async 'Open Setting finds the setting in a remote window'(workbench) {
    await workbench.notifications.getByRole('link', { name: 'Open Setting' }).click();
    await workbench.page.locator('.settings-editor [data-key="agentmd.path"]').waitFor();
    await workbench.press('Escape', 'Escape');
    await workbench.runCommand('View: Close All Editors');
    await workbench.open('agents/unicode.md');
  },

  async 'a server that dies is reported with Restart first, and the message goes with its cause'(workbench) {
    const wrapper = resolve('.vscode/wrapped-server');
    writeFileSync(wrapper, '#!/bin/sh\necho $$ >"$0.pid"\nexec "$AGENTMD_BINARY" "$@"\n', { mode: 0o755 });
    setServerPath(wrapper);
    await workbench.expectText(workbench.statusItem, /agent-md/);
    await workbench.expectText(workbench.notifications, /^$/);
    process.kill(Number(readFileSync(`${wrapper}.pid`, 'utf8')));
    await workbench.expectText(workbench.notifications, /server stopped\. Restart · Show Log/);
    await workbench.notifications.getByRole('link', { name: 'Restart' }).click();
    await workbench.expectText(workbench.statusItem, /agent-md/);
    await workbench.expectText(workbench.notifications, /^$/);
  },

  async 'clearing the setting brings the diagnostic back'(workbench) {
    setServerPath('missing');
    await workbench.statusItem.locator('.codicon-error').waitFor();
    setServerPath('');
    await workbench.expectText(workbench.statusItem, /agent-md/);
    await workbench.editor.locator('.squiggly-error').waitFor();
  },
};
