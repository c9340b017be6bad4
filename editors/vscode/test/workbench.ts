// Drives VS Code's window as a user would.

import assert from 'node:assert/strict';
import { join } from 'node:path';
import type { Locator, Page } from 'playwright-core';
import { eventually, TIMEOUT_MS } from './eventually.ts';

/** For a step inside `eventually`, which is repeated if a late redraw swallows it. */
export const BRIEFLY = { timeout: 20_000 };

export type Scenarios = Record<string, (workbench: Workbench) => Promise<void>>;

export class Workbench {
  readonly page: Page;
  readonly editor: Locator;
  readonly permissions: Locator;
  readonly statusItem: Locator;
  readonly notifications: Locator;
  readonly problemCount: Locator;
  readonly problems: Locator;
  readonly quickPick: Locator;
  readonly activeTab: Locator;
  readonly unsavedTabs: Locator;

  private readonly results: string;

  constructor(page: Page, results: string) {
    this.results = results;
    this.page = page;
    this.editor = page.locator('.editor-instance');
    this.permissions = page.locator('.sidebar .customview-tree');
    this.statusItem = page.locator('[id="local.agentmd.profile"]');
    this.notifications = page.locator('.notification-toast');
    this.problemCount = page.locator('[id="status.problems"]');
    this.problems = page.locator('.markers-panel');
    this.quickPick = page.locator('.quick-input-widget');
    this.activeTab = page.locator('.tab.active');
    this.unsavedTabs = page.locator('.tab.dirty');
  }

  async press(...keys: string[]): Promise<void> {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  runCommand(title: string): Promise<void> {
    return this.quickOpen(`>${title}`, title);
  }

  async open(path: string): Promise<void> {
    // Repeated, because the list keeps the rows of an earlier search for a moment.
    await eventually(async () => {
      await this.quickOpen(path, path.slice(path.lastIndexOf('/') + 1));
      await this.editorOf(path).waitFor(BRIEFLY);
    });
  }

  async expectLine(path: string, line: number): Promise<void> {
    await this.editorOf(path).waitFor();
    await this.expectText(this.page.locator('[id="status.editor.selection"]'), new RegExp(`Ln ${line},`));
  }

  /** Chooses the quick fix at the cursor whose title has these words. */
  async chooseAction(words: string): Promise<void> {
    const action = this.page.locator('.action-widget .monaco-list-row', { hasText: words });
    await eventually(async () => {
      await this.press('Escape', 'Control+.');
      await action.waitFor(BRIEFLY);
    });
    while (!(await action.getAttribute('class'))?.includes('focused')) await this.press('ArrowDown');
    await this.press('Enter');
  }

  async showPermissions(): Promise<void> {
    await this.runCommand('Focus on Permissions View');
    await this.permissions.getByRole('treeitem').first().waitFor();
  }

  /** Problems draws only the rows that fit, so a test narrows it down. */
  async filterProblems(text: string): Promise<void> {
    await this.runCommand('Problems: Focus on Problems View');
    await this.page.getByPlaceholder(/^Filter \(e\.g\. text/).fill(text);
  }

  async screenshot(name: string): Promise<void> {
    await this.page.screenshot({ path: join(this.results, `${name.replace(/\W+/g, '-')}.png`) });
  }

  async setTheme(name: string): Promise<void> {
    await this.runCommand('Preferences: Color Theme');
    await this.quickPick.locator('input').fill(name);
    await this.quickPick.locator('.monaco-list-row', { hasText: name }).first().click();
  }

  editorOf(path: string): Locator {
    return this.editor.locator(`.monaco-editor[data-uri$="/${path}"]`);
  }

  async goTo(line: number, column: number): Promise<void> {
    await this.quickOpen(`:${line}:${column}`, `line ${line}`);
    await this.expectText(this.page.locator('[id="status.editor.selection"]'), new RegExp(`Ln ${line},`));
  }

  /** Returns its text. Repeated until the server's part is read, because a late redraw closes a hover. */
  showHover(): Promise<string> {
    const hover = this.editor.locator('.monaco-hover', { has: this.page.locator('.markdown-hover') });
    return eventually(async () => {
      await this.runCommand('View: Focus Active Editor Group');
      // A pointer resting on the editor would close it too.
      await this.page.mouse.move(0, 0);
      await this.press('Control+k', 'Control+i');
      return hover.filter({ visible: true }).innerText(BRIEFLY);
    });
  }

  async widenSideBar(pixels: number): Promise<void> {
    const box = await this.page.locator('.part.sidebar').boundingBox();
    assert(box);
    const [x, y] = [box.x + box.width, box.y + box.height / 2];
    await this.page.mouse.move(x, y);
    await this.page.mouse.down();
    await this.page.mouse.move(x + pixels, y);
    await this.page.mouse.up();
  }

  row(label: string): Locator {
    const name = this.page.locator('.label-name').getByText(label, { exact: true });
    return this.permissions.getByRole('treeitem').filter({ has: name });
  }

  agentNames(): Promise<string[]> {
    return this.permissions.locator('[aria-level="2"] .label-name').allInnerTexts();
  }

  async expectText(locator: Locator, expected: RegExp, timeout = TIMEOUT_MS): Promise<void> {
    await eventually(async () => {
      const texts = await locator.filter({ visible: true }).allInnerTexts();
      assert.match(texts.join('\n').replaceAll('\u00a0', ' '), expected);
    }, timeout);
  }

  /** Repeated, because lenses and status items move and are redrawn after a file opens, which swallows a click. */
  async clickUntil(target: Locator, result: Locator, expected: RegExp): Promise<void> {
    await eventually(async () => {
      await target.click(BRIEFLY);
      await this.expectText(result, expected, BRIEFLY.timeout);
    });
  }

  private async quickOpen(query: string, label: string): Promise<void> {
    await eventually(async () => {
      await this.press('Escape', 'F1');
      await this.quickPick.locator('input').fill(query, BRIEFLY);
      await this.quickPick.locator('.monaco-list-row', { hasText: label }).first().click(BRIEFLY);
    });
  }
}
