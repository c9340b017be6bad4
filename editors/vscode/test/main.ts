// Tests the packaged extension in code-server under Chromium. Started by tests/editors/run, in the workspace.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { ADDRESS, startCodeServer } from './code-server.ts';
import { START_TIMEOUT_MS, TIMEOUT_MS } from './eventually.ts';
import { editing } from './scenarios/editing.ts';
import { looks } from './scenarios/looks.ts';
import { questions } from './scenarios/questions.ts';
import { plantWorkspaceServer, starting } from './scenarios/starting.ts';
import { view } from './scenarios/view.ts';
import { workspace } from './scenarios/workspace.ts';
import { Workbench } from './workbench.ts';

const { EDITORS: editors, RESULTS: results, ONLY: only = '' } = process.env;
const vsix = process.argv[2];
assert(editors && results && vsix, 'start this with tests/editors/run');

// In this order, in one window. The later ones change the workspace.
const groups = { starting, view, questions, looks, editing, workspace };
const scenarios = Object.entries(groups)
  .flatMap(([group, members]) => Object.entries(members).map(([name, run]) => ({ name: `${group}: ${name}`, run })))
  .filter(({ name }) => new RegExp(only).test(name));

if (scenarios[0]?.name.startsWith('starting')) plantWorkspaceServer();
const server = await startCodeServer(editors, vsix, join(results, 'code-server.log'));
const browser = await chromium.launch({
  executablePath: execFileSync('sh', ['-c', 'command -v chromium'], { encoding: 'utf8' }).trim(),
  args: ['--disable-gpu', '--disable-quic'],
});
try {
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
  page.setDefaultTimeout(TIMEOUT_MS);
  const query = new URLSearchParams({ folder: process.cwd() }).toString();
  await page.goto(`http://${ADDRESS}/?${query}`, { timeout: START_TIMEOUT_MS });

  const workbench = new Workbench(page, results);
  await workbench.problemCount.filter({ hasText: /[1-9]/ }).waitFor({ timeout: START_TIMEOUT_MS });
  for (const [index, { name, run }] of scenarios.entries()) {
    try {
      await run(workbench);
      console.log(`ok - ${name}`);
    } catch (error) {
      console.log(`not ok - ${name}\n`, error);
      // Without a server the rest would only time out.
      if (name.startsWith('starting')) break;
    } finally {
      await workbench.screenshot(`${index + 1} ${name}`);
    }
  }
} finally {
  await browser.close();
  server.kill();
}
