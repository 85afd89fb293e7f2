// The protocol between the crawler and a sandbox process. Pages are numbered from 1.
import type { PageSettings, ResponseHead } from '../../realm/host.ts';

/** Stands for the text of a script or style sheet, which is the frame's body unless the process already has it. */
export interface SourceNote {
  /** Absent for text that is not to be kept. */
  key?: string;
  /** The keys that the process is to drop after taking this one. */
  forget: string[];
}

/** What a visitor can want of a page that has loaded. */
export type Question = 'ask' | 'settle' | 'snapshot';

export type ToSandbox =
  /** The body is the page's HTML. */
  | { type: 'open'; page: number; settings: PageSettings; timeoutMs: number }
  /** A page that has settled is to go to another route, by the order in the body, and settle again. */
  | { type: 'route'; page: number; referrer: string; timeoutMs: number }
  /** No head means a network error. */
  | { type: 'response'; page: number; id: number; head?: ResponseHead; source?: SourceNote }
  | { type: 'cookies'; page: number; value: string }
  /** The body of `ask` is an order for the explorer's script. */
  | { type: 'question'; page: number; question: Question }
  /** A page stays open, settled or not, until this. */
  | { type: 'close'; page: number };

/** Fields that a page can influence are `unknown` until `checks.ts` has seen them. */
export type FromSandbox =
  | { type: 'ready'; pid: number }
  /** Whose code runs from now on: 0 for nobody's. */
  | { type: 'running'; page: number }
  | { type: 'request'; page: number; id: number; request: unknown; hasBody: boolean }
  | { type: 'abort'; page: number; id: number }
  | { type: 'read-cookies'; page: number }
  | { type: 'write-cookie'; page: number; line: unknown }
  /** The body is the snapshot, or empty if the static page should stand. */
  | { type: 'settled'; page: number; report: unknown; outOfTime: boolean }
  /** To a question. The body is the script's answer or the snapshot. */
  | { type: 'reply'; page: number; report?: unknown }
  | { type: 'broken'; page: number; detail: unknown };
