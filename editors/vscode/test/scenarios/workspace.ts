// Problems in closed files, and the edits that reach into other files.

import assert from 'node:assert/strict';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { eventually } from '../eventually.ts';
import type { Scenarios, Workbench } from '../workbench.ts';

const CONFIG = '.agentmd.yaml';

function saved(path: string): string {
  return readFileSync(path, 'utf8');
}

/** Returns the path of a new agent with a misspelt key on line 4. */
function writeTypo(name: string): string {
  const path = `.claude/agents/${name}.md`;
  writeFileSync(path, `---\nname: ${name}\ndescription: d\ntool: Read\n---\nText\n`);
  return path;
}

async function actOnTypo(workbench: Workbench, name: string, words: string): Promise<void> {
  await workbench.open(writeTypo(name));
  await workbench.editor.locator('.squiggly-error').waitFor();
  await workbench.goTo(4, 2);
  await workbench.chooseAction(words);
}

async function expectSuppressed(workbench: Workbench, config: RegExp): Promise<void> {
  await workbench.editor.locator('.squiggly-error').waitFor({ state: 'detached' });
  await eventually(async () => {
    assert.match(saved(CONFIG), config);
    assert.equal(await workbench.unsavedTabs.count(), 0);
  });
}

async function typeOnTop(workbench: Workbench, line: string): Promise<void> {
  await workbench.open(CONFIG);
  await workbench.goTo(1, 1);
  await workbench.page.keyboard.insertText(`${line}\n`);
  await workbench.unsavedTabs.waitFor();
}

export const workspace: Scenarios = {
  async 'Problems follows a closed file, and drops a deleted one whose tab is open'(workbench) {
    await workbench.runCommand('View: Close All Editors');
    await workbench.filterProblems('absent.md');
    const path = writeTypo('absent');
    await workbench.expectText(workbench.problems, /absent\.md/);
    await workbench.open(path);
    await workbench.editor.locator('.squiggly-error').waitFor();
    rmSync(path);
    await workbench.expectText(workbench.problems, /^(?!.*absent\.md)/s);
    await workbench.runCommand('View: Close All Editors');
  },

  async 'Suppress with no configuration creates and saves one'(workbench) {
    await actOnTypo(workbench, 'first', 'Suppress');
    await expectSuppressed(workbench, /^version: 1\nsuppressions:\n.*first\.md/s);
  },

  async 'Suppress with a saved configuration adds to it and saves it'(workbench) {
    await actOnTypo(workbench, 'second', 'Suppress');
    await expectSuppressed(workbench, /first\.md(?!.*suppressions:).*second\.md/s);
  },

  async 'Suppress with an unsaved configuration shows it, and saves nothing'(workbench) {
    await typeOnTop(workbench, '# Unsaved');
    await actOnTypo(workbench, 'third', 'Suppress');
    await workbench.editorOf(CONFIG).waitFor();
    await workbench.filterProblems('third.md');
    await workbench.expectText(workbench.problems, /^(?!.*misspelt-key)/s);
    assert.doesNotMatch(saved(CONFIG), /Unsaved|third/);
    await workbench.runCommand('View: Focus Active Editor Group');
    await workbench.press('Control+s');
    await expectSuppressed(workbench, /^# Unsaved\nversion: 1\nsuppressions:\n.*second\.md.*third\.md/s);
  },

  async 'Suppress with a broken configuration leads to the mistake'(workbench) {
    await typeOnTop(workbench, 'exlude: []');
    await workbench.editor.locator('.squiggly-error').waitFor();
    await actOnTypo(workbench, 'fourth', 'first mend line 1');
    await workbench.expectLine(CONFIG, 1);
    await workbench.runCommand('File: Revert File');
  },

  async 'a rejected rename gives one sentence, and after another the tree is consistent'(workbench) {
    const renameTo = async (name: string) => {
      await workbench.goTo(2, 8);
      await workbench.press('F2');
      await workbench.editor.locator('.rename-input').fill(name);
      await workbench.press('Enter');
    };
    await workbench.open('.claude/skills/lint/SKILL.md');
    await workbench.expectText(workbench.statusItem, /claude-skill/);
    await renameTo('deploy');
    await workbench.expectText(workbench.notifications, /^`deploy` is already the name of \S+SKILL\.md\.$/);
    await renameTo('tidy');
    await eventually(async () => {
      assert.match(saved('.claude/skills/tidy/SKILL.md'), /^name: tidy$/m);
      assert.match(saved('.claude/agents/tester.md'), /^skills: \[tidy\]$/m);
      assert.match(saved('CLAUDE.md'), /skills\/tidy\/SKILL\.md/);
      assert(!existsSync('.claude/skills/lint'));
      assert.equal(await workbench.unsavedTabs.count(), 0);
    });
  },
};
