// What the server adds to the Language Server Protocol. `null` means unknown, and lines count from 0.

import { NotificationType, RequestType, type Location, type Range } from 'vscode-languageclient/node';

export type Approval = 'refused' | 'required' | 'inherited' | 'partial' | 'none';

export interface Capability {
  name: 'read' | 'write' | 'shell' | 'network' | 'mcp' | 'delegate';
  held: boolean | null;
  /** Set if the deciding line is in another file than the agent's. */
  uri?: string;
  line: number;
}

export interface Setting {
  key: string;
  value: string;
  origin: 'written' | 'absent' | 'misspelt' | 'invalid' | 'ignored' | 'lost';
  why: string;
  line: number;
}

export interface Entry {
  uri: string;
  path: string;
  name: string | null;
  profile: string;
  kind: string;
  loads: boolean | null;
  verdict: string;
  headline: string;
  /** The same for agents of equal risk, which stand together. */
  group: string;
  approval: Approval | null;
  mutates: boolean | null;
  errors: number;
  warnings: number;
  line: number;
  capabilities: Capability[];
  settings: Setting[];
}

/** Something that a main session runs unasked, or that starts by itself. */
export interface Fact {
  label: string;
  detail: string;
  /** `null` for a default. */
  location: Location | null;
}

export interface MainSession {
  runtime: string;
  /** The folder that it starts in, for people. Empty for the only root. */
  project: string;
  headline: string;
  approval: Approval | null;
  location: Location | null;
  unasked: Fact[];
  launches: Fact[];
}

export interface Inventory {
  indexing: boolean;
  sessions: MainSession[];
  files: Entry[];
}

export type Decision = 'allow' | 'ask' | 'deny';

export interface Answer {
  runtime: string;
  project: string;
  /** `null` for the main session. */
  agent: string | null;
  decision: Decision | null;
  why: string;
  /** The deciding line as `path:line`, or `null` for a default. */
  place: string | null;
  location: Location | null;
  guards: number;
  through: string[];
}

export interface Can {
  call: string;
  indexing: boolean;
  answers: Answer[];
}

export interface Instruction {
  runtime: string;
  uri: string;
  path: string;
  /** When it loads and how large it is, in words. */
  summary: string;
}

export interface Instructions {
  indexing: boolean;
  files: Instruction[];
}

export interface Show {
  uri: string;
  selection: Range;
  /** Whether an action has just edited the file, and it holds no unsaved edit of the user's own. */
  save: boolean;
  /** Whether it has to be shown even if it could be saved. */
  reveal: boolean;
}

export const inventoryRequest = new RequestType<object, Inventory, void>('agentmd/inventory');
export const fileRequest = new RequestType<{ uri: string }, Entry | null, void>('agentmd/file');
export const canRequest = new RequestType<{ call: string }, Can, void>('agentmd/can');
export const instructionsRequest = new RequestType<{ uri: string }, Instructions, void>('agentmd/instructions');
export const inventoryChanged = new NotificationType<object>('agentmd/inventoryChanged');
export const explainCommand = 'agentmd.explain';
export const showCommand = 'agentmd.show';
