// The icon by which an agent's risk is seen at a glance. Shapes differ as well as colours.

import { ThemeColor, ThemeIcon } from 'vscode';
import type { Entry } from './protocol.ts';

export function riskIcon({ loads, approval, mutates }: Pick<Entry, 'loads' | 'approval' | 'mutates'>): ThemeIcon {
  if (loads === false) return new ThemeIcon('circle-slash', new ThemeColor('disabledForeground'));
  if (approval === 'none' || approval === 'partial') return new ThemeIcon('unlock', new ThemeColor('charts.red'));
  if (mutates === null) return new ThemeIcon('question');
  if (mutates) return new ThemeIcon('edit', new ThemeColor('charts.yellow'));
  return new ThemeIcon('eye', new ThemeColor('charts.green'));
}
