// A row of the Permissions view. Labels and tooltips are plain strings, which VS Code does not interpret.

import { Range, TreeItem, TreeItemCollapsibleState, Uri, type ThemeIcon } from 'vscode';

export class Row extends TreeItem {
  parent: Row | undefined;
  private built: Row[] | undefined;
  private build: () => Row[] = () => [];

  constructor(label: string, description: string, icon: ThemeIcon) {
    super(label);
    this.description = description;
    this.tooltip = `${label}\n${description}`;
    this.iconPath = icon;
  }

  opens(uri: string, line: number): this {
    const selection = new Range(line, 0, line, 0);
    this.command = { title: 'Open', command: 'vscode.open', arguments: [Uri.parse(uri), { selection }] };
    return this;
  }

  /** The id keeps the row expanded across refreshes. Children are built when they are first needed. */
  holds(id: string, build: () => Row[], state = TreeItemCollapsibleState.Collapsed): this {
    this.id = id;
    this.build = build;
    this.collapsibleState = state;
    return this;
  }

  get children(): Row[] {
    if (!this.built) {
      this.built = this.build();
      for (const child of this.built) child.parent = this;
    }
    return this.built;
  }
}
