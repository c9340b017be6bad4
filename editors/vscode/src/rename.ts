// Renaming, so that VS Code saves every file of it, and shows a refusal in the server's own words.

import { Uri, window, WorkspaceEdit, type CancellationToken, type Position, type TextDocument } from 'vscode';
import {
  RenameFile,
  RenameRequest,
  TextDocumentEdit,
  type LanguageClient,
  type RenameParams,
} from 'vscode-languageclient/node';
import { escapeLinks } from './escape.ts';

export async function rename(
  client: LanguageClient,
  document: TextDocument,
  position: Position,
  newName: string,
  token: CancellationToken,
): Promise<WorkspaceEdit | undefined> {
  const at = client.code2ProtocolConverter.asTextDocumentPositionParams(document, position);
  try {
    return await renameEdit(client, { ...at, newName }, token);
  } catch (error) {
    if (token.isCancellationRequested || !(error instanceof Error)) throw error;
    // If it were thrown, VS Code would ask the next provider and add that one's "No result."
    void window.showInformationMessage(escapeLinks(error.message));
    return new WorkspaceEdit();
  }
}

async function renameEdit(
  client: LanguageClient,
  request: RenameParams,
  token: CancellationToken,
): Promise<WorkspaceEdit | undefined> {
  const edit = await client.sendRequest(RenameRequest.type, request, token);
  if (!edit?.documentChanges) return undefined;
  if (!client.validateWorkspaceEdit(edit)) throw new Error('A file has changed meanwhile, so try again.');

  // VS Code saves the files of a refactoring by the paths that were edited, and so would miss one that then moved.
  // A buffer keeps its unsaved text when it moves, so the same edits apply after the move.
  const moves = edit.documentChanges.filter((step) => RenameFile.is(step));
  const edits = edit.documentChanges.filter((step) => TextDocumentEdit.is(step));
  for (const { textDocument } of edits) textDocument.uri = moves.reduce(afterMove, textDocument.uri);
  return client.protocol2CodeConverter.asWorkspaceEdit({ documentChanges: [...moves, ...edits] }, token);
}

function afterMove(uri: string, { oldUri, newUri }: RenameFile): string {
  const [file, from] = [Uri.parse(uri).toString(), Uri.parse(oldUri).toString()];
  const isMoved = file === from || file.startsWith(`${from}/`);
  return isMoved ? Uri.parse(newUri).toString() + file.slice(from.length) : uri;
}
