// A URL as a path that Windows, macOS and Linux all accept, and that no other URL shares on any of them.
import { createHash } from 'node:crypto';
import type { DiskMap } from '../../core/disk-map.ts';
import { kindOfPath } from '../../core/resource-type.ts';

/** In bytes of UTF-8. Systems allow 255. */
const MAX_NAME_BYTES = 100;
const MAX_FOLDER_BYTES = 60;
/** Windows allows a path 260 characters, and the export's own folder needs some of them. */
const MAX_PATH_LENGTH = 180;
const HASH_LENGTH = 8;

const UNSAFE = /[<>:"/\\|?*#%\p{C}\p{Zl}\p{Zp}]|~(?=\d)|^[.\s-]|[.\s]$/gu;
const DEVICE = /^(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[\d¹²³])(?= *(\.|$))/i;
const PAGE_EXTENSION = /\.([sx]?html?|php\d?|aspx?|jsp|cfm|cgi)$/i;

/** The same for names that some file system takes for one. */
export const folded = (path: string): string => path.normalize('NFKD').toLowerCase().toUpperCase().normalize('NFKD');

/** Escapes that are not UTF-8 stay as their digits. */
const decoded = (text: string) =>
  text.replace(/(%[\da-f]{2})+/gi, (escapes) => {
    const characters = Buffer.from(escapes.replaceAll('%', ''), 'hex').toString();
    return characters.includes('\ufffd') ? escapes.replaceAll('%', '') : characters;
  });

function cut(name: string, bytes: number): string {
  const { read } = new TextEncoder().encodeInto(name, new Uint8Array(bytes));
  return name.slice(0, read);
}

const safe = (name: string, bytes: number) =>
  cut(decoded(name).normalize('NFC'), bytes).replace(UNSAFE, '_').replace(DEVICE, '$&_');

/** Every file has one of these extensions and no folder does, so no path is both. */
const folderName = (name: string) =>
  kindOfPath(name) || /\.(bin|json)$/i.test(name.normalize('NFKD')) ? `${name}_` : name;

function partsOf(url: URL, extension: string): { folders: string[]; stem: string } {
  const [route = '', routeQuery] = url.hash.replace(/^#!?/, '').split(/\?(.*)/s);
  const steps = url.pathname.split('/');
  if (/[^/]/.test(route)) {
    const page = steps.pop()?.replace(PAGE_EXTENSION, '') ?? '';
    steps.push(page === 'index' ? '' : page, ...route.split('/'));
  }
  const last = steps.pop() ?? '';
  const bare = last.toLowerCase().endsWith(extension)
    ? last.slice(0, -extension.length)
    : last.replace(PAGE_EXTENSION, '');
  const stem = [bare || 'index', url.search.slice(1), routeQuery].filter(Boolean).join('@');
  const folders = [url.host, ...steps.filter(Boolean)].map((step) => folderName(safe(step, MAX_FOLDER_BYTES)));
  return { folders, stem: safe(stem, MAX_NAME_BYTES) };
}

/** Gives each URL a path, with `/` between its parts. `taken` holds the spelling of each, by its folded form. */
export function claimPath(href: string, extension: string, taken: DiskMap<string>): string {
  const { folders, stem } = partsOf(new URL(href), extension);
  const room = MAX_PATH_LENGTH - stem.length - HASH_LENGTH - extension.length - 2;
  let folder = '';
  for (const name of folders) {
    const path = folder ? `${folder}/${name}` : name;
    if (folder && path.length > room) break;
    // Folders that differ only in case are one folder, on every system.
    taken.add(folded(path), path);
    folder = taken.get(folded(path)) ?? path;
  }
  for (let tries = 0; ; tries++) {
    const hash = createHash('sha256').update(`${tries} ${href}`).digest('hex').slice(0, HASH_LENGTH);
    const path = `${folder}/${stem}${tries === 0 ? '' : `-${hash}`}${extension}`;
    if (taken.add(folded(path), path)) return path;
  }
}

/** The link from one exported file to another. */
export function relativeLink(from: string, to: string): string {
  const [here, there] = [from.split('/').slice(0, -1), to.split('/')];
  const shared = here.findIndex((name, at) => name !== there[at]);
  const start = shared < 0 ? here.length : shared;
  const escaped = (name: string) =>
    name.replace(/[^\w.@=+~\P{ASCII}-]|\s/gu, (mark) =>
      Buffer.from(mark).toString('hex').toUpperCase().replace(/../g, '%$&'),
    );
  return [...here.slice(start).fill('..'), ...there.slice(start).map(escaped)].join('/');
}
