import { expect, test } from 'vitest';
import { createChooser } from './choices.ts';

const button = (label) => ({ kind: 'click', widget: 'plain', area: 'content', label, hint: '', group: '', record: '' });

test('a button that only copies is no choice, and a heading about copying is', () => {
  const labels = ['Copy', 'Copy link to limit', 'Copy cURL command to clipboard', '复制代码', 'Copy trading explained'];
  expect(createChooser(false)(labels.map(button)).map(({ label }) => label)).toEqual(['Copy trading explained']);
});

test("a sample's copy button is known by its names, and a switch of colours by its words", () => {
  const named = (label) => ({ ...button(label), hint: 'code-copy' });
  const labels = ['JSON Copy', 'Set dark mode', 'Toggle theme', 'Switch between dark and light mode', 'Dark mode'];
  const actions = [named('C Copy'), named('Copy Copy'), ...labels.map(button)];
  expect(createChooser(false)(actions).map(({ label }) => label)).toEqual(['JSON Copy', 'Dark mode']);
});

test('a minus in brackets would only fold something away', () => {
  const actions = ['[−]', '[ − ]', '[-]', '[+]'].map(button);
  expect(createChooser(false)(actions).map(({ label }) => label)).toEqual(['[+]']);
});

test('a button that resizes text or marks a row is no choice', () => {
  const labels = [
    'increase-font-size',
    'Change text size',
    '放大字体',
    'Select this row',
    'Font size',
    'Select a plan',
  ];
  expect(createChooser(false)(labels.map(button)).map(({ label }) => label)).toEqual(['Font size', 'Select a plan']);
  expect(createChooser(false)([{ ...button('Select row 2'), widget: 'radio' }])).toHaveLength(1);
});
