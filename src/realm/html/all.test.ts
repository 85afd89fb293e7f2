import { expect, test } from 'vitest';
import { render } from '../../../test/support/light.ts';
import { html } from '../../../test/support/site.ts';

test("making document.all leaves V8's own syntax closed to pages", async () => {
  const { text } = await render(
    html(
      `<script>try { eval('%GetUndetectable()') } catch (error) { document.write(document.all.length, error.name) }</script>`,
    ),
  );
  expect(text).toBe('5SyntaxError');
});
