// Puts a search box on another site's page: in the elements that ask for one, or else where its script tag stands.
import { addBox } from './box.ts';

/** A module has no `currentScript`, and a classic script no `import.meta`. Both are named in a stack. */
const current = document.currentScript as HTMLScriptElement | null;
const source = current?.src ?? /https?:\/\/[^\s()]+?\/embed\.js/.exec(new Error().stack ?? '')?.[0] ?? '';

function holderAt(script: HTMLScriptElement | undefined): HTMLElement {
  const holder = document.createElement('div');
  holder.className = 'nephila-search';
  if (script && document.body.contains(script)) script.after(holder);
  else document.body.prepend(holder);
  return holder;
}

function start(): void {
  const server = new URL('./', source);
  const scripts = current ? [current] : [...document.scripts].filter(({ src }) => src.startsWith(source));
  const asking = [...document.querySelectorAll<HTMLElement>('[data-nephila-search]')];
  for (const holder of asking)
    if (!holder.shadowRoot) addBox(holder, server, { ...scripts[0]?.dataset, ...holder.dataset });
  if (asking.length > 0) return;
  for (const script of scripts.length > 0 ? scripts : [undefined])
    addBox(holderAt(script), server, { ...script?.dataset });
}

if (document.readyState === 'loading') document.addEventListener('DOMContentLoaded', start);
else start();
