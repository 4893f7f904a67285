import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { strToU8, zipSync } from 'fflate';
import { afterAll, expect } from 'vitest';
import { readResponses } from '../../src/data/read.js';
import { forEachInLine } from '../../src/data/responses.js';
import { InputError } from '../../src/platform/errors.js';

const folder = mkdtempSync(join(tmpdir(), 'condorcet-'));
afterAll(() => rmSync(folder, { recursive: true }));
let files = 0;

export function write(content) {
  const path = join(folder, `data${++files}`);
  writeFileSync(path, content);
  return path;
}

export function read(content, options?) {
  return readResponses(Array.isArray(content) ? content.map(write) : write(content), options);
}

/** A string for each respondent, such as "10.", where a point is a missing response. */
export function rowsOf({ respondents, items, byRespondent }) {
  return respondents.map((_, respondent) => {
    const row = items.map(() => '.');
    forEachInLine(byRespondent, respondent, (item, label) => (row[item] = label));
    return row.join('');
  });
}

export function tableOf(responses) {
  return { respondents: responses.respondents, items: responses.items, rows: rowsOf(responses) };
}

export function codesOf({ warnings }) {
  return warnings.map(({ code }) => code);
}

/** The message of the `InputError` that the promise must reject with. */
export async function refusal(promise) {
  const error = await promise.catch((reason) => reason);
  expect(error).toBeInstanceOf(InputError);
  return error.message;
}

/** A minimal .xlsx file, from each sheet's name and rows. Rows may be sparse arrays. */
export function workbook(sheets, level = 6) {
  const escape = (text) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
  const letters = (n) =>
    (n < 26 ? '' : letters(Math.floor(n / 26) - 1)) + String.fromCharCode(65 + (n % 26));
  const cell = (value, at) => {
    if (value === null || value === '') return '';
    if (typeof value === 'string')
      return `<c r="${at}" t="inlineStr"><is><t>${escape(value)}</t></is></c>`;
    return `<c r="${at}" t="${typeof value === 'boolean' ? 'b' : 'n'}"><v>${Number(value)}</v></c>`;
  };
  const row = (cells, index) =>
    `<row r="${index + 1}">${cells.map((v, c) => cell(v, letters(c) + (index + 1))).join('')}</row>`;
  const schema = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';
  const each = (write) => Object.keys(sheets).map(write).join('');
  const parts = {
    'xl/workbook.xml': `<workbook xmlns:r="${schema}"><sheets>${each(
      (name, n) => `<sheet name="${name}" sheetId="${n + 1}" r:id="r${n}"/>`,
    )}</sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': `<Relationships>${each(
      (_, n) =>
        `<Relationship Id="r${n}" Type="${schema}/worksheet" Target="worksheets/s${n}.xml"/>`,
    )}</Relationships>`,
  };
  for (const [n, rows] of Object.values(sheets).entries())
    parts[`xl/worksheets/s${n}.xml`] =
      `<worksheet><sheetData>${rows.map(row).join('')}</sheetData></worksheet>`;
  return zipSync(
    Object.fromEntries(Object.entries(parts).map(([path, xml]) => [path, strToU8(xml)])),
    { level, mtime: '2020-01-01' },
  );
}
