import { expect, test } from 'vitest';
import { Findings } from './findings.ts';
import { UNSEEN } from './protocol.ts';

/** The states that are left, when the first is the loaded page and each of the others is kept. */
function statesOf(loaded: string, ...states: string[]) {
  const findings = new Findings();
  findings.observe(loaded.split(' '), true);
  for (const state of states) {
    findings.observe(state.split(' '), true);
    findings.keep(state);
  }
  return findings.result().states;
}

test('a state stands in for those that it holds, though it repeats their words', () => {
  expect(statesOf('A B C', 'A yes B C', 'A yes B yes C', 'A yes B yes C yes')).toEqual(['A yes B yes C yes']);
  expect(statesOf('A', `A B ${UNSEEN}C`, 'A B C')).toEqual(['A B C']);
});

test('a state does not stand in for one whose words it has only elsewhere', () => {
  expect(statesOf('A B', 'A yes B', 'A B yes but')).toEqual(['A yes B', 'A B yes but']);
  expect(statesOf('A B', 'A yes B yes', 'A yes B new')).toEqual(['A yes B yes', 'A yes B new']);
});
