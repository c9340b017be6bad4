// The Permissions view: each runtime's main session, and then the workspace's agents, riskiest first.

import { EventEmitter, Uri, window, type Disposable, type TreeDataProvider } from 'vscode';
import type { Inventory } from './protocol.ts';
import { groupRows } from './agent-rows.ts';
import type { Row } from './row.ts';
import { sessionRow } from './session-rows.ts';

export class PermissionsView implements TreeDataProvider<Row>, Disposable {
  private rows: Row[] = [];
  private shown = '';
  private readonly changed = new EventEmitter<void>();
  readonly onDidChangeTreeData = this.changed.event;
  private readonly view = window.createTreeView('agentmd.permissions', {
    treeDataProvider: this,
    showCollapseAll: true,
  });

  show(inventory: Inventory | undefined, failure: string | undefined): void {
    this.view.message = failure ?? message(inventory);
    // Redrawing would close an open tooltip.
    const serialized = JSON.stringify(inventory ?? null);
    if (serialized === this.shown) return;
    this.shown = serialized;
    this.rows = inventory ? [...inventory.sessions.map(sessionRow), ...groupRows(inventory.files)] : [];
    this.changed.fire();
  }

  /** Resolves to false if the file is not an agent. */
  async reveal(uri: string): Promise<boolean> {
    const wanted = Uri.parse(uri).toString();
    const row = this.rows
      .flatMap(({ children }) => children)
      .find(({ resourceUri }) => resourceUri?.toString() === wanted);
    if (row) await this.view.reveal(row, { expand: true, focus: true });
    return row !== undefined;
  }

  getChildren(row?: Row): Row[] {
    return row?.children ?? this.rows;
  }

  getParent(row: Row): Row | undefined {
    return row.parent;
  }

  getTreeItem(row: Row): Row {
    return row;
  }

  dispose(): void {
    this.view.dispose();
  }
}

function message(inventory: Inventory | undefined): string | undefined {
  if (!inventory || inventory.indexing) return 'Looking for agents…';
  if (inventory.files.length + inventory.sessions.length > 0) return undefined;
  return 'No agents here. They are listed from folders such as .claude/agents and .github/agents.';
}
