// A term is filed under the impact for its field and its rounded frequency, so its list of postings is all that BM25 needs.

const FREQUENCIES = {
  text: [1, 2, 3, 4, 5, 6, 8, 10, 13, 17, 23, 32, 48, 96],
  title: [1, 2],
  headings: [1, 2, 4],
  bold: [1, 3],
  large: [1, 3],
  definitions: [1],
  keywords: [1],
  address: [1],
  anchors: [1, 2, 4, 8, 16, 32],
};

export type Field = keyof typeof FREQUENCIES;

export const FIELDS = Object.keys(FREQUENCIES) as Field[];

export const IMPACT_LEVELS = FIELDS.flatMap((field) => FREQUENCIES[field].map((frequency) => ({ field, frequency })));

const BY_COUNT = new Map(
  FIELDS.map((name) => {
    const impactFor = (count: number) =>
      IMPACT_LEVELS.findLastIndex(({ field, frequency }) => field === name && frequency <= count);
    return [name, Uint8Array.from({ length: Math.max(...FREQUENCIES[name]) + 1 }, (_, count) => impactFor(count))];
  }),
);

/** By how often a term stands in the field. The last is for any higher count too. */
export const impactsOf = (field: Field): Uint8Array => BY_COUNT.get(field) as Uint8Array;
