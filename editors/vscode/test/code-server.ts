// Installs a .vsix into a fresh code-server, and starts it.

import { execFileSync, spawn, type ChildProcess } from 'node:child_process';
import { mkdirSync, openSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { eventually, START_TIMEOUT_MS } from './eventually.ts';

// The network namespace is the test's own, so the port is free.
export const ADDRESS = '127.0.0.1:8123';

const SETTINGS = {
  'chat.disableAIFeatures': true,
  'extensions.autoCheckUpdates': false,
  'extensions.autoUpdate': false,
  'files.autoSave': 'off',
  'git.enabled': false,
  'security.workspace.trust.startupPrompt': 'never',
  'telemetry.telemetryLevel': 'off',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.startupEditor': 'none',
  'editor.minimap.enabled': false,
  // Only the server's completions may be offered.
  'editor.wordBasedSuggestions': 'off',
};

export async function startCodeServer(editors: string, vsix: string, logFile: string): Promise<ChildProcess> {
  const data = join(homedir(), 'code-server');
  mkdirSync(join(data, 'User'), { recursive: true });
  writeFileSync(join(data, 'User/settings.json'), JSON.stringify(SETTINGS));

  // The `code-server` wrapper splits arguments at spaces.
  const entry = join(editors, 'share/code-server/out/node/entry.js');
  const common = [entry, '--user-data-dir', data, '--disable-telemetry', '--disable-update-check'];
  const env = { ...process.env, EXTENSIONS_GALLERY: '{}' };
  const log = openSync(logFile, 'a');
  execFileSync(process.execPath, [...common, '--install-extension', vsix], { env, stdio: ['ignore', log, log] });

  const serving = ['--bind-addr', ADDRESS, '--auth', 'none', '--disable-proxy'];
  const server = spawn(process.execPath, [...common, ...serving], { env, stdio: ['ignore', log, log] });
  await eventually(() => fetch(`http://${ADDRESS}/healthz`), START_TIMEOUT_MS);
  return server;
}
