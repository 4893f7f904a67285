import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readAnswers } from '../../src/data/answers.js';
import { responsesFromMatrix } from '../../src/data/matrix.js';
import { InputError } from '../../src/platform/errors.js';
import { read, tableOf, workbook, write } from './helpers.js';

/** Set PROPERTY_RUNS for a longer search. */
const RUNS = Number(process.env.PROPERTY_RUNS ?? 400);

/** Complete enough for its form to show: no empty line, and each label in two columns. */
const matrices = fc
  .tuple(fc.integer({ min: 3, max: 9 }), fc.integer({ min: 3, max: 7 }))
  .chain(([height, width]) => {
    const row = fc.array(fc.constantFrom(0, 1, 0, 1, null), { minLength: width, maxLength: width });
    return fc.array(row, { minLength: height, maxLength: height });
  })
  .filter((rows) => {
    const columns = flip(rows);
    const isAnswered = (line) => line.some((cell) => cell !== null);
    const isCommon = (label) => columns.filter((column) => column.includes(label)).length >= 2;
    return [...rows, ...columns].every(isAnswered) && [0, 1].every(isCommon);
  });

const NAMES = {
  plain: (prefix, n) => `${prefix}${n}`,
  padded: (_, n) => `00${n}`,
  counted: (_, n) => String(n + 1),
  awkward: (prefix, n) => `${prefix} "é", ${n}; z`,
};

const forms = fc.record({
  layout: fc.constantFrom('wide', 'transposed', 'long'),
  header: fc.boolean(),
  ids: fc.boolean(),
  corner: fc.constantFrom('id', ''),
  respondents: fc.constantFrom(...Object.keys(NAMES)),
  items: fc.constantFrom(...Object.keys(NAMES)),
  order: fc.shuffledSubarray([0, 1, 2, 3], { minLength: 4 }),
  labels: fc.constantFrom(
    ...['0 1', '0.0 1.0', '-1 1', 'No Yes', 'f t', 'cold hot'].map((pair) => pair.split(' ')),
  ),
  missing: fc.constantFrom('', 'NA', '.', 'null'),
  format: fc.constantFrom(',', ';', '\t', ' ', 'json', 'jsonl', 'xlsx'),
  title: fc.constantFrom(null, 'Survey', '# made by hand, twice'),
  lineEnd: fc.constantFrom('\n', '\r\n', '\r', '\n\n'),
  trailing: fc.boolean(),
  encoding: fc.constantFrom('utf8', 'bom', 'utf16le', 'latin1'),
  gzip: fc.boolean(),
});

function flip(rows) {
  return rows[0].map((_, column) => rows.map((row) => row[column]));
}

function layOut(matrix, form) {
  const cells = matrix.map((row) => row.map((cell) => form.labels[cell] ?? form.missing));
  const isLong = form.layout === 'long';
  const transpose = form.layout === 'transposed';
  const [nameRespondents, nameItems] = transpose
    ? [form.header, form.ids]
    : [form.ids, form.header];
  const namer = (isNamed, style) => NAMES[isNamed || isLong ? style : 'counted'];
  const respondents = matrix.map((_, n) => namer(nameRespondents, form.respondents)('p', n));
  const items = matrix[0].map((_, n) => namer(nameItems, form.items)('q', n));
  if (isLong) {
    const log = cells.flatMap((row, r) =>
      row.map((cell, i) => [respondents[r], items[i], cell, '2.5']),
    );
    const rows = [['worker', 'task', 'label', 'seconds'], ...log];
    return { respondents, items, rows: rows.map((row) => form.order.map((column) => row[column])) };
  }
  const [down, across, body] = transpose
    ? [items, respondents, flip(cells)]
    : [respondents, items, cells];
  const rows = body.map((row, n) => (form.ids ? [down[n], ...row] : row));
  if (form.header) rows.unshift(form.ids ? [form.corner, ...across] : across);
  return { respondents, items, rows };
}

function serialise(rows, { format, title, lineEnd, trailing, encoding, gzip }) {
  if (format === 'xlsx')
    return workbook({ Data: title ? [[title], [], ...rows] : rows }, gzip ? 6 : 0);
  const written = (cell) =>
    /[ ,;"]/.test(cell) || (cell === '' && format === ' ')
      ? `"${cell.replaceAll('"', '""')}"`
      : cell;
  const line = (row) => row.map(written).join(format) + (trailing ? format : '');
  let text = [...(title ? [title] : []), ...rows.map(line)].join(lineEnd);
  if (format === 'json') text = JSON.stringify(rows, null, 1);
  if (format === 'jsonl') text = rows.map((row) => JSON.stringify(row)).join(lineEnd);
  const marked = encoding === 'bom' || encoding === 'utf16le';
  const bytes = Buffer.from(
    marked ? `\ufeff${text}` : text,
    encoding === 'bom' ? 'utf8' : encoding,
  );
  return gzip ? gzipSync(bytes) : bytes;
}

test('a random table in a random form is read back', async () => {
  await fc.assert(
    fc.asyncProperty(matrices, forms, async (matrix, form) => {
      const { respondents, items, rows } = layOut(matrix, form);
      const responses = await read(serialise(rows, form), {
        transpose: form.layout === 'transposed',
      });
      expect(tableOf(responses)).toEqual({
        respondents,
        items,
        rows: matrix.map((row) => row.map((cell) => cell ?? '.').join('')),
      });
      expect(responses.labels).toEqual(form.labels);
    }),
    { seed: 1, numRuns: RUNS },
  );
});

test('mangled bytes are read or refused, and never crash', async () => {
  const byte = fc.oneof(fc.nat(255), fc.constantFrom(...Buffer.from('",;\n\r#[{ 0')));
  const edits = fc.array(fc.tuple(fc.nat(), fc.nat(40), fc.array(byte, { maxLength: 3 })), {
    minLength: 1,
    maxLength: 4,
  });
  const options = fc.constantFrom(
    {},
    { header: true },
    { header: false, blankIs: 'no' },
    { columns: [1, '2+4', 3] },
    { layout: 'long' },
    { items: ['2-3'], where: { 2: 1 } },
  );
  const known = responsesFromMatrix([[0, 1, 1]]);
  await fc.assert(
    fc.asyncProperty(
      matrices,
      forms,
      edits,
      options,
      fc.boolean(),
      async (matrix, form, changes, flags, inPlace) => {
        const bytes = [...serialise(layOut(matrix, form).rows, form)];
        for (const [at, removed, added] of changes)
          bytes.splice(at % (bytes.length + 1), inPlace ? added.length : removed, ...added);
        const content = Uint8Array.from(bytes);
        const outcomes = await Promise.allSettled([
          read(content, flags),
          readAnswers(write(content), known),
        ]);
        for (const { status, reason } of outcomes)
          if (status === 'rejected') expect(reason).toBeInstanceOf(InputError);
      },
    ),
    { seed: 2, numRuns: RUNS },
  );
});
