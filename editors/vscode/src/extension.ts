// Connects the server to the view, the status item and the commands.

import { commands, languages, window, workspace, type ExtensionContext } from 'vscode';
import { documentSelector } from './client.ts';
import { coalesce } from './coalesce.ts';
import { OPEN_SETTING, openPathSetting } from './failure-notice.ts';
import { PermissionsView } from './permissions-view.ts';
import { fileRequest, inventoryRequest } from './protocol.ts';
import { askWhoCan, listInstructions } from './questions.ts';
import { Server } from './server.ts';
import { StatusItem } from './status-item.ts';

let activeServer: Server | undefined;

export function activate(context: ExtensionContext): void {
  const log = window.createOutputChannel('agentmd', { log: true });
  const view = new PermissionsView();
  const status = new StatusItem();
  const server = new Server(context.extensionPath, log, (uri) => view.reveal(uri));
  activeServer = server;

  const logError = (error: unknown) => {
    log.error('A request failed:', error);
  };
  const refreshView = coalesce(async () => {
    view.show(await server.request(inventoryRequest, {}), server.failure);
  }, logError);
  const refreshStatus = coalesce(async () => {
    const document = window.activeTextEditor?.document;
    if (server.failure) status.showFailure();
    else if (!document || !languages.match(documentSelector, document)) status.showFile(undefined);
    else status.showFile((await server.request(fileRequest, { uri: document.uri.toString() })) ?? undefined);
  }, logError);

  context.subscriptions.push(
    log,
    view,
    status,
    server.onDidChange(refreshView),
    server.onDidChange(refreshStatus),
    languages.onDidChangeDiagnostics(refreshStatus),
    window.onDidChangeActiveTextEditor(refreshStatus),
    workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration('agentmd.path')) void server.restart();
      else if (change.affectsConfiguration('agentmd.problems')) server.sendSettings().catch(logError);
    }),
    commands.registerCommand('agentmd.whoCan', () => askWhoCan(server)),
    commands.registerCommand('agentmd.instructions', () => listInstructions(server)),
    commands.registerCommand(OPEN_SETTING.command, openPathSetting),
    commands.registerCommand('agentmd.restart', () => server.restart()),
    commands.registerCommand('agentmd.showLog', () => {
      log.show();
    }),
  );
  void server.restart();
}

export function deactivate(): Promise<void> | undefined {
  return activeServer?.stop();
}
