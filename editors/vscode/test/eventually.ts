import { setTimeout } from 'node:timers/promises';

/** On a loaded machine, VS Code can take minutes to load and to start an extension. */
export const START_TIMEOUT_MS = 600_000;
export const TIMEOUT_MS = 120_000;

/** Repeats `attempt` until it stops throwing. */
export async function eventually<T>(attempt: () => T | Promise<T>, timeout = TIMEOUT_MS): Promise<T> {
  const deadline = Date.now() + timeout;
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await setTimeout(200);
    }
  }
}
