// Finishes an action that touched another file, so that no edit stays hidden and unsaved.

import { Range, Uri, window, workspace } from 'vscode';
import type { Show } from './protocol.ts';

const SAVED_MESSAGE_MS = 5000;

export async function show({ uri, selection: { start, end }, save, reveal }: Show): Promise<void> {
  const document = await workspace.openTextDocument(Uri.parse(uri));
  const isSaved = save && (await document.save());
  if (isSaved && !reveal) {
    window.setStatusBarMessage(`Saved ${workspace.asRelativePath(document.uri)}`, SAVED_MESSAGE_MS);
    return;
  }
  const selection = new Range(start.line, start.character, end.line, end.character);
  await window.showTextDocument(document, { selection, preview: false });
}
