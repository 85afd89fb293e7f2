/** The second numbers of our advisory locks. */
export const LOCKS = {
  /** For the length of a transaction. */
  write: 1,
  indexWrite: 2,
  /** For the length of a command that must have the store to itself. */
  hold: 3,
  /** Held by the one process that keeps the index in step. */
  indexer: 4,
};
