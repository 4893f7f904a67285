import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { jsonPieces } from '../../src/cli/json.js';
import { facts, heading, paragraph, renderPage, table } from '../../src/report/terminal/page.js';
import { ProgressBar } from '../../src/cli/progress.js';
import { shorten, widthOf } from '../../src/report/terminal/width.js';

const SEEDED = { seed: 1, numRuns: 200 };
const STYLE = { width: 80, bold: false };
const CONTROL = /(?!\n)[\p{Cc}\p{Bidi_Control}\u2028\u2029]/u;
const awkward = fc.string({
  unit: fc.constantFrom(...'ab 長😀\u0301\u001b\u009b\u202e\r\n\t\0'),
  maxLength: 120,
  size: 'max',
});

describe('text on a terminal', () => {
  it('measures wide and combining characters', () => {
    expect(['abc', '山田', 'e\u0301', '😀', 'ｱ'].map(widthOf)).toEqual([3, 4, 1, 2, 1]);
  });

  it('cuts from the middle', () => {
    expect(shorten('photos/2020/june/0042.jpg', 18)).toBe('photos/2020…42.jpg');
  });

  it('keeps apart long questions that differ only in the middle', () => {
    const asked = (sign) =>
      `${'Would you stay home '.repeat(4)}with a ${sign}, if otherwise quite well?`;
    const block = table(['cough', 'rash'], [{ title: 'Item', cell: asked }]);
    expect(renderPage([block], STYLE)).toMatch(/…cough, if other.*\n +…rash, if other/);
  });

  it('wraps a long title over figures, and leaves out a page’s marks of direction', () => {
    const columns = [
      { title: 'Id', cell: () => '\u2067דנה\u2069' },
      { title: 'Chance of knowing an average item', isFigure: true, cell: () => '0.50' },
    ];
    expect(renderPage([table([0], columns)], STYLE).split('\n')).toEqual([
      '       Chance of knowing',
      '  Id     an average item',
      '  דנה               0.50',
      '',
    ]);
  });

  it('keeps any table aligned and within the page', () => {
    fc.assert(
      fc.property(fc.array(fc.tuple(awkward, awkward), { minLength: 1 }), (rows) => {
        const block = table(rows, [
          { title: 'Id', cell: ([id]) => id },
          { title: 'Text', cell: ([, text]) => text },
          { title: 'Figure', isFigure: true, cell: () => '0.50' },
        ]);
        const widths = renderPage([block], STYLE).split('\n').slice(0, -1).map(widthOf);
        expect(widths).toEqual(Array(rows.length + 1).fill(widths[0]));
        expect(widths[0]).toBeLessThanOrEqual(80);
      }),
      SEEDED,
    );
  });

  it('lets no control character through, in a page or in JSON', () => {
    fc.assert(
      fc.property(awkward, (text) => {
        const column = { title: text, cell: () => text };
        const blocks = [heading(text), paragraph(text), facts([text, text]), table([0], [column])];
        expect(renderPage(blocks, STYLE)).not.toMatch(CONTROL);
        expect([...jsonPieces({ [text]: text })].join('')).not.toMatch(CONTROL);
      }),
      SEEDED,
    );
  });
});

describe('JSON in pieces', () => {
  it('reads back as JSON.stringify does', () => {
    fc.assert(
      fc.property(fc.jsonValue({ stringUnit: 'binary' }), (value) => {
        const document = { value, absent: undefined, infinite: Infinity };
        expect(JSON.parse([...jsonPieces(document)].join(''))).toEqual(
          JSON.parse(JSON.stringify(document)),
        );
      }),
      SEEDED,
    );
  });

  it('never holds more than one record of a long list', () => {
    const respondents = Array.from({ length: 1000 }, (_, id) => ({ id }));
    const lengths = Array.from(jsonPieces({ data: { respondents } }), (piece) => piece.length);
    expect(Math.max(...lengths)).toBeLessThan(30);
  });
});

describe('the progress bar', () => {
  function drawn(columns, steps) {
    const writes = [];
    const bar = new ProgressBar({ columns, write: (text) => writes.push(text) });
    for (const [time, phase, sweeps, plannedSweeps] of steps)
      bar.update({ phase, sweeps, plannedSweeps, fraction: sweeps / plannedSweeps }, time);
    bar.clear();
    return writes.map((text) => text.replace('\r\u001b[K', ''));
  }

  it('takes the time left from the pace so far, when the plan grows too', () => {
    const lines = drawn(80, [
      [0, 'warmup', 0, 1000],
      [50, 'warmup', 5, 1000],
      [1000, 'warmup', 100, 1000],
      [10_000, 'sampling', 1000, 4000],
    ]);
    expect(lines).toEqual([
      expect.not.stringContaining('left'),
      expect.stringMatching(/^Warming up +█+░+ +10% +9 s left/),
      expect.stringMatching(/^Sampling +█+░+ +25% +30 s left/),
      '',
    ]);
  });

  it('never wraps', () => {
    expect(drawn(20, [[0, 'warmup', 0, 1000]])[0]).toHaveLength(19);
  });
});
