// Reads JSON that a page may have written. What is not of the expected kind counts as empty.
export const fields = (value: unknown) => (typeof value === 'object' && value ? value : {}) as Record<string, unknown>;

export const list = (value: unknown, most?: number): unknown[] => (Array.isArray(value) ? value.slice(0, most) : []);
