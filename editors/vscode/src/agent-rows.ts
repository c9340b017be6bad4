// The agents' rows. A group's heading has the verdict, so that no name is long enough to hide it.

import { posix } from 'node:path';
import { ThemeColor, ThemeIcon, TreeItemCollapsibleState, Uri, workspace } from 'vscode';
import type { Approval, Capability, Entry, Setting } from './protocol.ts';
import { riskIcon } from './risk.ts';
import { Row } from './row.ts';

const CAPABILITIES: Record<Capability['name'], { icon: string; meaning: string }> = {
  read: { icon: 'eye', meaning: 'reads files' },
  write: { icon: 'edit', meaning: 'changes files' },
  shell: { icon: 'terminal', meaning: 'runs commands' },
  network: { icon: 'globe', meaning: 'reaches the network' },
  mcp: { icon: 'plug', meaning: 'calls MCP tools' },
  delegate: { icon: 'organization', meaning: 'starts other agents' },
};

const APPROVALS: Record<Approval, string> = {
  refused: 'no commands',
  required: 'commands need approval',
  inherited: 'approval as in the parent',
  partial: 'some commands run unasked',
  none: 'commands run unasked',
};

export function groupRows(entries: Entry[]): Row[] {
  const namesakes = groupBy(entries, agentName);
  const isNameShared = (entry: Entry) => (namesakes.get(agentName(entry))?.length ?? 0) > 1;
  return [...groupBy(entries, ({ group }) => group)].map(([group, members]) => {
    const row = new Row(group, members.length.toString(), riskIcon(members[0]));
    row.tooltip = `${group}\nThese agents are of equal risk. Those with the most findings come first.`;
    const agents = () => members.map((entry) => agentRow(entry, isNameShared(entry) ? pathOf(entry) : held(entry)));
    return row.holds(`group ${group}`, agents, TreeItemCollapsibleState.Expanded);
  });
}

function groupBy(entries: Entry[], keyOf: (entry: Entry) => string): Map<string, [Entry, ...Entry[]]> {
  const groups = new Map<string, [Entry, ...Entry[]]>();
  for (const entry of entries) {
    const group = groups.get(keyOf(entry));
    if (group) group.push(entry);
    else groups.set(keyOf(entry), [entry]);
  }
  return groups;
}

function agentRow(entry: Entry, description: string): Row {
  const row = new Row(agentName(entry), description, riskIcon(entry)).opens(entry.uri, entry.line);
  // The resource brings the file's problem count.
  row.resourceUri = Uri.parse(entry.uri);
  row.tooltip = `${entry.path} (${entry.profile})\n${entry.headline}`;
  if (entry.capabilities.length + entry.settings.length === 0) return row;
  return row.holds(entry.uri, () => [
    ...capabilityRows(entry),
    ...entry.settings.map((setting) => settingRow(entry, setting)),
  ]);
}

/** What tells two agents of one name apart. With several workspace folders it starts with the folder's name. */
function pathOf({ uri }: Entry): string {
  return workspace.asRelativePath(Uri.parse(uri));
}

function agentName({ name, path }: Entry): string {
  const file = posix.parse(path);
  return name ?? (file.name === 'agent' && file.dir ? posix.basename(file.dir) : file.name);
}

function held({ loads, verdict, capabilities }: Entry): string {
  const names = capabilities.filter(({ held }) => held).map(({ name }) => name);
  return loads === false || names.length === 0 ? verdict : names.join(', ');
}

/** Capabilities that it lacks share a row if the same line decides them. */
function capabilityRows(entry: Entry): Row[] {
  const rows: Row[] = [];
  const shared = new Map<string, Row>();
  const heldFirst = [...entry.capabilities].sort((a, b) => Number(b.held === true) - Number(a.held === true));
  for (const { name, held, uri = entry.uri, line } of heldFirst) {
    const key = JSON.stringify([held, uri, line]);
    const earlier = shared.get(key);
    if (held) {
      const { icon, meaning } = CAPABILITIES[name];
      const description = name === 'shell' && entry.approval ? APPROVALS[entry.approval] : meaning;
      rows.push(new Row(name, description, new ThemeIcon(icon)).opens(uri, line));
    } else if (earlier) {
      earlier.description = earlier.tooltip = `${String(earlier.description)}, ${name}`;
    } else {
      const [label, icon] = held === null ? ['unknown', 'question'] : ['not held', 'circle-slash'];
      const row = new Row(label, name, new ThemeIcon(icon)).opens(uri, line);
      shared.set(key, row);
      rows.push(row);
    }
  }
  return rows;
}

function settingRow(entry: Entry, { key, value, origin, why, line }: Setting): Row {
  const isAsMeant = origin === 'written' || origin === 'absent';
  const icon = isAsMeant ? new ThemeIcon('key') : new ThemeIcon('warning', new ThemeColor('list.warningForeground'));
  return new Row(`${key}: ${value}`, origin === 'written' ? '' : why, icon).opens(entry.uri, line);
}
