// The language client's configuration.

import { window, workspace, type LogOutputChannel } from 'vscode';
import {
  CloseAction,
  ErrorAction,
  LanguageClient,
  MessageType,
  ShowMessageNotification,
  type Executable,
  type ShowMessageParams,
} from 'vscode-languageclient/node';
import { escapeIcons, escapeLinks } from './escape.ts';
import { explainCommand, showCommand, type Show } from './protocol.ts';
import { rename } from './rename.ts';
import { show } from './show.ts';

// By path, because the language ids of these files change between releases. The server is silent on files that no
// runtime reads.
export const documentSelector = [
  { scheme: 'file', pattern: '**/{*.md,*.MD,*.mdc,*.markdown,.cursorrules,.windsurfrules,.clinerules}' },
  { scheme: 'file', pattern: '**/.clinerules/**/*.txt' },
  { scheme: 'file', pattern: '**/{*.json,*.jsonc,*.toml,*.rules,.agentmd.yaml}' },
];

export interface ClientHooks {
  /** Resolves to false if the server should explain the file instead. */
  explain(uri: string): Promise<boolean>;
  closed(): void;
}

export class Client extends LanguageClient {
  constructor(executable: Executable, log: LogOutputChannel, hooks: ClientHooks) {
    super('agentmd', 'agentmd', executable, {
      documentSelector,
      outputChannel: log,
      initializationOptions: {
        inventoryNotifications: true,
        problems: workspace.getConfiguration('agentmd').get<string>('problems'),
      },
      initializationFailedHandler: () => false,
      errorHandler: {
        error: () => ({ action: ErrorAction.Continue }),
        closed: () => {
          hooks.closed();
          return { action: CloseAction.DoNotRestart };
        },
      },
      middleware: {
        executeCommand: async (command, args: unknown[], next): Promise<unknown> => {
          const [argument] = args;
          if (command === showCommand) return show(argument as Show);
          if (command === explainCommand && (await hooks.explain(argument as string))) return undefined;
          return next(command, args);
        },
        provideRenameEdits: (document, position, newName, token) => rename(this, document, position, newName, token),
        provideCodeLenses: async (document, token, next) => {
          const lenses = await next(document, token);
          for (const { command } of lenses ?? []) {
            if (command) command.title = escapeIcons(command.title);
          }
          return lenses;
        },
      },
    });
    this.onNotification(ShowMessageNotification.type, showMessage);
  }

  /** Only logs: the library would raise up to three notifications for one failed start. */
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }
}

function showMessage({ type, message }: ShowMessageParams): void {
  const text = escapeLinks(message);
  if (type === MessageType.Error) void window.showErrorMessage(text);
  else if (type === MessageType.Warning) void window.showWarningMessage(text);
  else void window.showInformationMessage(text);
}
