export const RESOURCE_TYPES = ['html', 'document', 'image', 'audio', 'video'] as const;

export type ResourceType = (typeof RESOURCE_TYPES)[number];

/** `other` is what no crawl takes: code, styles, fonts, archives, programs. */
export type ResourceKind = ResourceType | 'other';

// `.js` is missing on purpose: `/wiki/Node.js` is a page, so there the answer's type decides.
const EXTENSIONS: Record<ResourceKind, string> = {
  html: 'html htm xhtml shtml',
  document: 'pdf doc docx xls xlsx ppt pptx odt ods odp rtf txt md markdown csv xml rss atom',
  image: 'jpg jpeg png gif webp avif svg bmp ico tif tiff heic',
  audio: 'mp3 wav ogg oga opus flac m4a aac wma',
  video: 'mp4 m4v webm ogv mov avi mkv flv wmv mpg mpeg rm rmvb',
  other: 'css mjs wasm woff woff2 ttf otf eot zip gz tgz bz2 xz 7z rar tar exe msi dmg iso apk deb rpm jar swf',
};

const KIND_OF_EXTENSION = new Map(
  Object.entries(EXTENSIONS).flatMap(([kind, list]) => list.split(' ').map((name) => [name, kind as ResourceKind])),
);

/** What a URL's extension promises, if anything. */
export function kindOfPath(pathname: string): ResourceKind | undefined {
  const extension = /\.(\w{2,8})$/.exec(pathname)?.[1]?.toLowerCase();
  return extension === undefined ? undefined : KIND_OF_EXTENSION.get(extension);
}

const DOCUMENT_TYPE =
  /^text\/(?!css|javascript|ecmascript|event-stream)|^application\/(pdf|msword|rtf|xml|(rss|atom|rdf)\+xml|vnd\.(ms-(excel|powerpoint|word|office)|openxmlformats|oasis\.opendocument))/;

/** Office files are often sent as plain downloads or as the zip files that they are; their extension then decides. */
export function kindOfContent(mimeType: string, pathname: string): ResourceKind {
  if (mimeType === 'text/html' || mimeType === 'application/xhtml+xml') return 'html';
  const [group] = mimeType.split('/');
  if (group === 'image' || group === 'audio' || group === 'video') return group;
  if (DOCUMENT_TYPE.test(mimeType)) return 'document';
  const promised = kindOfPath(pathname);
  return promised === undefined || promised === 'html' ? 'other' : promised;
}

/** Whether a body of this type can be searched for secrets as it is. */
export const isTextual = (contentType: string | null): boolean =>
  /^text\/|[/+](xml|json|x-ndjson)$/.test(contentType ?? 'text/html');
