import { strToU8, zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { extractFile } from '../file.ts';
import { readFile } from './child/read.ts';
import { toHtml } from './formats/pdf/layout.ts';
import { linesOf, withValues } from './formats/pdf/lines.ts';
import { withLists } from './parts/markup.ts';

const OFFICE = 'application/vnd.openxmlformats-officedocument';
const FILE = { url: 'http://a.test/dir/file', headers: {}, anchor: '', restricted: false };

async function read(contentType, body) {
  const file = { ...FILE, contentType, body: Buffer.from(body) };
  const content = await readFile(file);
  return { ...extractFile(file, content), warnings: content.warnings };
}

const zip = (parts) => zipSync(Object.fromEntries(Object.entries(parts).map(([name, xml]) => [name, strToU8(xml)])));
const relations = (targets) =>
  `<Relationships>${Object.entries(targets)
    .map(([type, target]) => `<Relationship Id="${type}" Type="/${type}" Target="${target}"/>`)
    .join('')}</Relationships>`;
const office = (type, main, parts = {}) =>
  read(
    `${OFFICE}.${type}`,
    zip({
      '_rels/.rels': relations({ officeDocument: 'main.xml' }),
      '_rels/main.xml.rels': relations(
        Object.fromEntries(Object.keys(parts).map((name) => [name.split('.')[0], name])),
      ),
      'main.xml': main,
      ...parts,
    }),
  );
const docx = (body, parts) => office('wordprocessingml.document', `<document>${body}</document>`, parts);
const odt = (body, styles = '') =>
  read(
    'application/vnd.oasis.opendocument.text',
    zip({ 'content.xml': `<document-content>${styles}<body>${body}</body></document-content>` }),
  );
const rtf = (body) => read('application/rtf', `{\\rtf1{\\fonttbl{\\f0 Arial;}{\\f1\\fcharset2 Symbol;}}\\f0 ${body}}`);

const run = (text, style = '') => `<r><rPr>${style}</rPr><t>${text}</t></r>`;
const tc = (text, style = '') => `<tc><tcPr>${style}</tcPr><p>${run(text)}</p></tc>`;
const odCell = (text, spans = '') => `<table-cell ${spans}><p>${text}</p></table-cell>`;
const rtfRow = (edges, ...cells) => `\\trowd${edges}${cells.map((text) => `\\intbl ${text}\\cell`).join('')}\\row`;

test.each([
  [
    'docx',
    () =>
      docx(
        `<tbl><tr>${tc('A')}${tc('B')}${tc('C')}</tr><tr>${tc('East', '<vMerge val="restart"/>')}${tc('1')}${tc('2')}</tr><tr>${tc('', '<vMerge/>')}${tc('3')}${tc('4')}</tr><tr>${tc('Sum', '<gridSpan val="2"/>')}${tc('6')}</tr></tbl>`,
      ),
  ],
  [
    'odt',
    () =>
      odt(
        `<table><table-row>${odCell('A')}${odCell('B')}${odCell('C')}</table-row><table-row>${odCell('East', 'number-rows-spanned="2"')}${odCell(1)}${odCell(2)}</table-row><table-row><covered-table-cell/>${odCell(3)}${odCell(4)}</table-row><table-row>${odCell('Sum', 'number-columns-spanned="2"')}<covered-table-cell/>${odCell(6)}</table-row></table>`,
      ),
  ],
  [
    'RTF',
    () =>
      rtf(
        rtfRow('\\cellx100\\cellx200\\cellx300', 'A', 'B', 'C') +
          rtfRow('\\clvmgf\\cellx100\\cellx200\\cellx300', 'East', 1, 2) +
          rtfRow('\\clvmrg\\cellx100\\cellx201\\cellx300', '', 3, 4) +
          rtfRow('\\cellx200\\cellx300', 'Sum', 6),
      ),
  ],
])('merged cells in %s keep the others in their columns', async (_, file) => {
  expect((await file()).markdown).toBe(
    '| A | B | C |\n| --- | --- | --- |\n| East | 1 | 2 |\n| East | 3 | 4 |\n| Sum |  | 6 |',
  );
});

test.each([
  [
    'docx',
    () =>
      docx(
        `<p>${run('10')}${run('6', '<vertAlign val="superscript"/>')}${run(' ')}<r><sym font="Symbol" char="F06D"/></r>${run('g')}</p>`,
      ),
  ],
  [
    'docx by position and font',
    () =>
      docx(`<p>${run('10')}${run('6', '<position val="8"/>')}${run(' m', '<rFonts ascii="Symbol"/>')}${run('g')}</p>`),
  ],
  [
    'odt',
    () =>
      odt(
        '<p>10<span style-name="up">6</span> <span style-name="sym">m</span>g</p>',
        '<style name="up" family="text"><text-properties text-position="super 58%"/></style><style name="sym" family="text"><text-properties font-name="Symbol"/></style>',
      ),
  ],
  ['RTF', () => rtf('10{\\super 6} {\\f1 m}g')],
])('a power and a symbol in %s', async (_, file) => expect((await file()).text).toBe('10⁶ μg'));

const item = (text, depth) => `<p><pPr><numPr><ilvl val="${depth}"/><numId val="1"/></numPr></pPr>${run(text)}</p>`;
const NUMBERING = `<numbering><abstractNum abstractNumId="0"><lvl ilvl="0"><start val="4"/><lvlText val="%1."/></lvl><lvl ilvl="1"><numFmt val="lowerRoman"/><lvlText val="%1.%2"/></lvl></abstractNum><num numId="1"><abstractNumId val="0"/></num></numbering>`;

test.each([
  [
    'docx',
    () =>
      docx(`${item('Goods', 0)}${item('Rope', 1)}${item('Paint', 1)}${item('Payment', 0)}`, {
        'numbering.xml': NUMBERING,
      }),
  ],
  [
    'odt',
    () =>
      odt(
        '<list style-name="L"><list-item><p>Goods</p><list><list-item><p>Rope</p></list-item><list-item><p>Paint</p></list-item></list></list-item></list><list style-name="L" continue-numbering="true"><list-item><p>Payment</p></list-item></list>',
        '<list-style name="L"><list-level-style-number num-format="1" num-suffix="." start-value="4"/><list-level-style-number num-format="i" display-levels="2"/></list-style>',
      ),
  ],
  [
    'RTF',
    () => rtf(['4.}Goods', '4.i}Rope', '4.ii}Paint', '5.}Payment'].map((line) => `{\\listtext ${line}\\par`).join('')),
  ],
])('clauses in %s keep their numbers', async (_, file) => {
  expect((await file()).text).toBe('4. Goods\n4.i Rope\n4.ii Paint\n5. Payment');
});

test('a docx gives equations as TeX, reads an imported page, and names what it leaves out', async () => {
  const equation = `<oMath><f><num>${run(3)}</num><den><sSup><e>${run('x')}</e><sup>${run(2)}</sup></sSup></den></f></oMath>`;
  const { markdown, warnings } = await docx(`<p>${equation}</p><altChunk r:id="chunk"/><p><chart/></p>`, {
    'chunk.html': '<h2>Report</h2><iframe>',
  });
  expect(markdown).toBe('$\\frac{3}{x^{2}}$\n\n## Report');
  expect(warnings).toEqual([{ code: 'unread', detail: 'No text is read out of its charts.' }]);
});

test('a slide is read from its title down, and from the left', async () => {
  const shape = (text, x, y, role = '') =>
    `<sp><nvSpPr><nvPr>${role}</nvPr></nvSpPr><spPr><xfrm><off x="${x}000000" y="${y}000000"/></xfrm></spPr><txBody><p>${run(text)}</p></txBody></sp>`;
  const shapes =
    shape('Last', 0, 3) + shape('Right', 4, 1) + shape('Left', 0, 1) + shape('Title', 0, 5, '<ph type="title"/>');
  const { text } = await office('presentationml.presentation', '<sldId r:id="slide"/>', {
    'slide.xml': `<spTree>${shapes}</spTree>`,
  });
  expect(text).toBe('Title\nLeft\nRight\nLast');
});

test("a feed's entries are read apart, against their own base, with HTML's references", async () => {
  const entry = (title, html) =>
    `<entry><title>${title}</title><content type="html" xml:base="/one/"><![CDATA[${html}]]></content></entry>`;
  const { text, links } = await read(
    'application/atom+xml',
    `<feed>${entry('Caf&eacute;', '<a href="two">on</a><table><td><textarea>')}${entry('It&amp;#8217;s', 'whole')}</feed>`,
  );
  expect([text, links.map(({ url }) => url)]).toEqual(['Café\non\nIt’s\nwhole', ['http://a.test/one/two']]);
});

const piece = (text, left, line, more = {}) => ({
  text,
  font: 'F',
  left,
  right: left + 5 * text.length,
  baseline: 700 - 12 * line,
  size: 10,
  ...more,
});
const pdf = (...pages) =>
  extractFile({ ...FILE, contentType: 'application/pdf' }, { html: withLists(toHtml(pages.map(linesOf))) });

test('a PDF joins accents to their letters, and raises small figures', () => {
  const pieces = [piece('mar´', 0, 0), piece('ee 10', 15, 0), piece('6', 40, 0, { size: 7, baseline: 704 })];
  expect(pdf(pieces).text).toBe('marée 10⁶');
});

test("a PDF's cells make a table, in whatever order they are drawn", () => {
  const pieces = [
    piece('Sum', 200, 0),
    piece('Town', 0, 0),
    piece('Ash', 0, 1),
    piece('12', 205, 1),
    piece('7', 210, 2),
    piece('Elm', 0, 2),
  ];
  expect(pdf(pieces).markdown).toBe('| Town | Sum |\n| --- | --- |\n| Ash | 12 |\n| Elm | 7 |');
});

test('columns that are drawn row by row are read in turn', () => {
  const lines = (side) => [0, 1, 2].map((n) => `${side} column runs on in line ${n}`);
  const pieces = [0, 1, 2].flatMap((n) => [piece(lines('west')[n], 0, n), piece(lines('east')[n], 200, n)]);
  expect(pdf(pieces).text.replaceAll('\n', ' ')).toBe([...lines('west'), ...lines('east')].join(' '));
});

test('running heads and page numbers do not cut into the text, and each page is a place', () => {
  const page = (word, n) => [
    piece('Annual Report', 0, -3),
    piece(`Words of the ${word} page.`, 0, 0),
    piece(`${n + 1}`, 200, 50),
  ];
  const { text, places } = pdf(...['first', 'other', 'third'].map(page));
  expect(text).toBe('Words of the first page.\nWords of the other page.\nWords of the third page.\nAnnual Report');
  expect(places.map(({ anchor }) => anchor)).toEqual(['page=1', 'page=2', 'page=3']);
});

test("a form's values follow their labels", () => {
  const pieces = withValues(
    [piece('Name:', 0, 0), piece('Town of birth:', 0, 9)],
    [piece('Ash', 0, 10), piece(' Ada', 28, 0)],
  );
  expect(pdf(pieces).text).toBe('Name: Ada\nTown of birth:\nAsh');
});
