// The one notification about a server that is not running. It goes when its cause does.

import { commands, env, ProgressLocation, window, workspace } from 'vscode';
import { escapeLinks } from './escape.ts';

export interface Remedy {
  title: string;
  command: string;
}

export const RESTART: Remedy = { title: 'Restart', command: 'agentmd.restart' };
export const SHOW_LOG: Remedy = { title: 'Show Log', command: 'agentmd.showLog' };
export const OPEN_SETTING: Remedy = { title: 'Open Setting', command: 'agentmd.openPathSetting' };

export class FailureNotice {
  private close: (() => void) | undefined;

  /** It is a progress notification, because an extension can close no other kind. */
  show(message: string, remedies: Remedy[]): void {
    this.hide();
    const links = remedies.map(({ title, command }) => `[${title}](command:${command})`);
    const title = `${escapeLinks(message)} ${links.join(' · ')}`;
    const closed = new Promise<void>((resolve) => (this.close = resolve));
    void window.withProgress({ location: ProgressLocation.Notification, title, cancellable: true }, (progress) => {
      // A full bar stands still.
      progress.report({ increment: 100 });
      return closed;
    });
  }

  hide(): void {
    this.close?.();
    this.close = undefined;
  }
}

/** Opens the settings that hold the path. In a remote window the user's local settings do not list it. */
export async function openPathSetting(): Promise<void> {
  const isSetByWorkspace = workspace.getConfiguration('agentmd').inspect('path')?.workspaceValue !== undefined;
  const ownSettings = env.remoteName ? 'openRemoteSettings' : 'openSettings';
  const settings = isSetByWorkspace && workspace.isTrusted ? 'openWorkspaceSettings' : ownSettings;
  await commands.executeCommand(`workbench.action.${settings}`, { query: 'agentmd.path' });
}
