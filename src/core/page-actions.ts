// What a caller may have done in a page once it has loaded, in place of exploration.

export interface Screenshot {
  type: 'screenshot';
  fullPage?: boolean;
  /** Makes it a JPEG. */
  quality?: number;
  viewport?: { width: number; height: number };
}

/** These need a browser. */
export type Capture = Screenshot | { type: 'pdf'; format?: string; landscape?: boolean; scale?: number };

/** These are done by a script inside the page. */
export type Gesture =
  | { type: 'wait'; milliseconds?: number; selector?: string }
  | { type: 'click'; selector: string; all?: boolean }
  | { type: 'write'; text: string }
  | { type: 'press'; key: string }
  | { type: 'scroll'; direction: 'up' | 'down'; selector?: string }
  | { type: 'executeJavascript'; script: string };

/** `scrape` notes the page's markup as it then is. */
export type PageAction = Gesture | Capture | { type: 'scrape' };

export const isCapture = (action: PageAction): action is Capture =>
  action.type === 'screenshot' || action.type === 'pdf';

/** What actions gave, each kind in its order. Pictures and PDFs are `data:` URLs. */
export interface ActionResults {
  screenshots: string[];
  pdfs: string[];
  scrapes: { url: string; html: string }[];
  javascriptReturns: { type: string; value?: unknown }[];
}
