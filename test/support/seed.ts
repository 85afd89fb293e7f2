import fc from 'fast-check';

// Property tests are repeatable; FUZZ_SEED and FUZZ_RUNS turn the same properties into a longer search.
fc.configureGlobal({
  seed: Number(process.env.FUZZ_SEED ?? 20_260_101),
  numRuns: Number(process.env.FUZZ_RUNS ?? 200),
});
