// The row of a runtime's main session: what runs unasked, and what starts by itself.

import { ThemeColor, ThemeIcon, TreeItemCollapsibleState } from 'vscode';
import type { Fact, MainSession } from './protocol.ts';
import { Row } from './row.ts';

export function sessionRow(session: MainSession, index: number): Row {
  const { runtime, project, headline, approval, location } = session;
  const color = approval === 'none' || approval === 'partial' ? new ThemeColor('charts.red') : undefined;
  const label = project ? `${runtime} in ${project}` : runtime;
  const row = new Row(label, headline, new ThemeIcon('comment-discussion', color));
  row.tooltip = `The main session of ${label}\n${headline}`;
  if (location) row.opens(location.uri, location.range.start.line);

  const id = `session ${index.toString()} ${label}`;
  const lists = [
    ...factsRow(id, 'runs unasked', 'unlock', session.unasked),
    ...factsRow(id, 'starts by itself', 'zap', session.launches),
  ];
  return lists.length > 0 ? row.holds(id, () => lists) : row;
}

function factsRow(session: string, label: string, icon: string, facts: Fact[]): Row[] {
  if (facts.length === 0) return [];
  const row = new Row(label, facts.length.toString(), new ThemeIcon(icon));
  return [row.holds(`${session} ${label}`, () => facts.map(factRow), TreeItemCollapsibleState.Expanded)];
}

function factRow({ label, detail, location }: Fact): Row {
  const row = new Row(label, detail, new ThemeIcon('circle-small'));
  return location ? row.opens(location.uri, location.range.start.line) : row;
}
