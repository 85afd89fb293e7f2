type Thing = Record<string, unknown>;

const isThing = (value: unknown): value is Thing => typeof value === 'object' && value !== null;
const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : [value]);

/** They describe the site or its owner, not this page. */
const BESIDE_THE_PAGE = /^(WebSite|\w*Organization|Person|BreadcrumbList|ImageObject|Comment)$/;

/** Gives a function that reads a property of what the page is about, as names and texts. An article goes first. */
export function jsonLdReader(blocks: unknown[]): (property: string) => string[] {
  if (blocks.length === 0) return () => [];
  const things = blocks
    .filter(isThing)
    .flatMap((block) => [block, ...listOf(block['@graph']), block.mainEntity])
    .filter(isThing);
  const byId = new Map(things.filter((thing) => thing.name).map((thing) => [thing['@id'], thing]));
  const typeOf = (thing: Thing) => listOf(thing['@type']).find((type) => typeof type === 'string') ?? '';
  const isArticle = (thing: Thing) => Number(/Article|Posting/.test(typeOf(thing)));
  const subjects = things
    .filter((thing) => !BESIDE_THE_PAGE.test(typeOf(thing)))
    .sort((a, b) => isArticle(b) - isArticle(a));
  const nameOf = (value: unknown) =>
    isThing(value) ? (value.name ?? (value['@id'] && byId.get(value['@id'])?.name)) : value;
  return (property) => {
    const value = subjects.find((thing) => thing[property])?.[property];
    return listOf(value)
      .map(nameOf)
      .filter((name) => typeof name === 'string');
  };
}
