// Starts and stops the server, and says what to do when it fails.

import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { EventEmitter, workspace, type LogOutputChannel } from 'vscode';
import { DidChangeConfigurationNotification, type RequestParam, type RequestType } from 'vscode-languageclient/node';
import { Client, type ClientHooks } from './client.ts';
import { FailureNotice, OPEN_SETTING, RESTART, SHOW_LOG, type Remedy } from './failure-notice.ts';
import { inventoryChanged } from './protocol.ts';

const BUNDLED_SERVER = join('dist', process.platform === 'win32' ? 'agentmd.exe' : 'agentmd');
const START_TIMEOUT_MS = 60_000;

async function timeout(): Promise<never> {
  await setTimeout(START_TIMEOUT_MS, undefined, { ref: false });
  throw new Error('It did not answer.');
}

export class Server {
  private client: Client | undefined;
  private readonly notice = new FailureNotice();
  private transitions = Promise.resolve();
  private readonly changed = new EventEmitter<void>();

  /** Fires when the server starts or fails, and when its answers may have changed. */
  readonly onDidChange = this.changed.event;
  /** Why it is not running, and what to do about it. */
  failure: string | undefined;

  constructor(
    private readonly extensionPath: string,
    private readonly log: LogOutputChannel,
    private readonly explain: ClientHooks['explain'],
  ) {}

  restart(): Promise<void> {
    this.transitions = this.transitions.then(async () => {
      await this.stop();
      // Not awaited, so that a program that never answers cannot hold up the next restart.
      void this.start();
    });
    return this.transitions;
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    this.notice.hide();
    await client?.dispose().catch((error: unknown) => {
      this.log.warn('The server did not stop cleanly:', error);
    });
  }

  async sendSettings(): Promise<void> {
    const settings = { agentmd: { problems: workspace.getConfiguration('agentmd').get<string>('problems') } };
    await this.client?.sendNotification(DidChangeConfigurationNotification.type, { settings });
  }

  /** Resolves to `undefined` while the server is not running. */
  async request<P, R>(type: RequestType<P, R, void>, params: RequestParam<P>): Promise<R | undefined> {
    return this.client?.isRunning() ? this.client.sendRequest(type, params) : undefined;
  }

  private async start(): Promise<void> {
    const configured = workspace.getConfiguration('agentmd').get<string>('path', '');
    const command = configured || join(this.extensionPath, BUNDLED_SERVER);
    // Not the workspace, where a relative command would find an untrusted program.
    const options = { cwd: this.extensionPath };
    const client: Client = new Client({ command, args: ['server'], options }, this.log, {
      explain: this.explain,
      closed: () => {
        if (client.isRunning()) this.fail(client, 'The agentmd server stopped.', [RESTART, SHOW_LOG]);
      },
    });
    client.onNotification(inventoryChanged, () => {
      this.changed.fire();
    });
    this.client = client;
    this.failure = undefined;
    try {
      await Promise.race([client.start(), timeout()]);
      this.changed.fire();
    } catch (error) {
      this.log.error(`Starting ${command} failed:`, error);
      this.fail(
        client,
        configured
          ? `agentmd cannot start "${configured}". Correct the agentmd.path setting, or clear it to use the bundled server.`
          : 'agentmd cannot start its bundled server. Install the extension built for this platform, or set agentmd.path to an agentmd executable.',
        [OPEN_SETTING, SHOW_LOG, RESTART],
      );
    }
  }

  private fail(client: Client, message: string, remedies: Remedy[]): void {
    if (client !== this.client) return;
    this.failure = message;
    this.changed.fire();
    this.notice.show(message, remedies);
  }
}
