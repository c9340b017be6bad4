// The commands that put a question to the server and list its answers: "Who Can…?" and the instructions for a file.

import { QuickPickItemKind, Range, Uri, window, workspace, type QuickPickItem } from 'vscode';
import { escapeIcons, escapeLinks } from './escape.ts';
import { canRequest, instructionsRequest, type Answer, type Decision } from './protocol.ts';
import type { Server } from './server.ts';

const DECISIONS: Record<Decision | 'unknown', { icon: string; heading: string }> = {
  allow: { icon: 'unlock', heading: 'runs unasked' },
  unknown: { icon: 'question', heading: 'unknown' },
  ask: { icon: 'person', heading: 'needs approval' },
  deny: { icon: 'circle-slash', heading: 'refused' },
};

interface Item extends QuickPickItem {
  heading: string;
  target?: { uri: string; line: number };
}

export async function askWhoCan(server: Server): Promise<void> {
  const editor = window.activeTextEditor;
  const call = await window.showInputBox({
    title: 'Who can…?',
    prompt: 'A command, or a call such as Read(.env), Edit(src/main.rs) or mcp__server__tool.',
    placeHolder: 'git push origin main',
    value: editor?.selection.isSingleLine ? editor.document.getText(editor.selection) : '',
  });
  if (!call?.trim()) return;
  const result = await server.request(canRequest, { call });
  if (!result || result.indexing) tellNotReady(server);
  else if (result.answers.length === 0) tell('No runtime has files of its own in this workspace.');
  else await pickAndOpen(`Who can ${result.call}?`, result.answers.map(answerItem));
}

function answerItem({ runtime, project, agent, decision, why, place, location, guards, through }: Answer): Item {
  const { icon, heading } = DECISIONS[decision ?? 'unknown'];
  const reasons = [place ? `${why} (${place})` : why];
  if (guards > 0) reasons.push('a hook sees the call');
  if (through.length > 0) reasons.push(`gets further through ${through.join(', ')}`);
  return {
    heading,
    label: `$(${icon}) ${escapeIcons(agent ?? 'main session')}`,
    description: escapeIcons(project ? `${runtime} in ${project}` : runtime),
    detail: escapeIcons(reasons.join(' · ')),
    ...(location && { target: { uri: location.uri, line: location.range.start.line } }),
  };
}

export async function listInstructions(server: Server): Promise<void> {
  const uri = window.activeTextEditor?.document.uri;
  if (!uri) {
    tell('Open a file first, to see the instructions that apply to it.');
    return;
  }
  const name = workspace.asRelativePath(uri);
  const result = await server.request(instructionsRequest, { uri: uri.toString() });
  const items = result?.files.map(({ runtime, uri, path, summary }) => ({
    heading: runtime,
    label: escapeIcons(path),
    description: escapeIcons(summary),
    target: { uri, line: 0 },
  }));
  if (!items || result?.indexing) tellNotReady(server);
  else if (items.length === 0) tell(`No instructions apply to ${name}.`);
  else await pickAndOpen(`Instructions for ${name}`, items);
}

async function pickAndOpen(title: string, items: Item[]): Promise<void> {
  const withHeadings = items.flatMap((item, index): Item[] => {
    const { heading } = item;
    const isFirst = heading !== items[index - 1]?.heading;
    return isFirst ? [{ heading, label: heading, kind: QuickPickItemKind.Separator }, item] : [item];
  });
  const picked = await window.showQuickPick(withHeadings, { title, matchOnDescription: true });
  if (!picked?.target) return;
  const { uri, line } = picked.target;
  await window.showTextDocument(Uri.parse(uri), { selection: new Range(line, 0, line, 0) });
}

function tellNotReady(server: Server): void {
  tell(server.failure ?? 'The workspace is still being read, so try again in a moment.');
}

function tell(message: string): void {
  void window.showInformationMessage(escapeLinks(message));
}
