/** The headers of several rows that survey tools write. */
import { type Grid, type Header, LEFT_COLUMNS, TOP_ROWS } from './grid.js';

export function findSurveyHeader(grid: Grid): Header | null {
  const count = Math.min(grid.rows.length, TOP_ROWS);
  const top = Array.from({ length: count }, (_, index) => grid.namesAt(index, LEFT_COLUMNS));
  const isImportIds = (index: number): boolean =>
    /^\{["']ImportId["']:/.test(top.at(index)?.[0] ?? '');
  for (let index = 0; index < count - 2; index++) {
    const [names, below] = [top[index], top[index + 1]];
    // Qualtrics leaves its third row out of workbooks, and once called its own columns V1, V2, …
    const id = names.findIndex((name) => /^(ResponseId|V1)$/i.test(name));
    if (isImportIds(index + 2) || (id >= 0 && /^Response ?ID$/i.test(below[id])))
      return qualtricsHeader(grid, index, isImportIds(index + 2));
    const has = (pattern: RegExp): boolean =>
      names.some((name, at) => pattern.test(name) && !below[at]);
    if (has(/^respondent ?id$/i) && has(/^collector ?id$/i)) return surveyMonkeyHeader(grid, index);
  }
  return null;
}

function qualtricsHeader(grid: Grid, index: number, hasImportIds: boolean): Header {
  const [{ names }, texts] = [grid.headerAt(index), grid.namesAt(index + 1)];
  const isLegacy = names.includes('V1');
  const importId = (cell: string): string => /ImportId["']: ?["']([^"']*)/.exec(cell)?.[1] ?? '';
  return {
    kind: 'qualtrics',
    names: names.map((name, at) => (isLegacy && /^V\d+$/.test(name) ? texts[at] : name)),
    texts,
    importIds: hasImportIds ? grid.namesAt(index + 2).map(importId) : undefined,
    start: index + (hasImportIds ? 3 : 2),
  };
}

/** A question stands once, above the first of its parts. A lone part is just "Response". */
function surveyMonkeyHeader(grid: Grid, index: number): Header {
  const parts = grid.namesAt(index + 1);
  let question = '';
  const questions = grid
    .namesAt(index)
    .map((text, column) => (text || parts[column] ? (question = text || question) : ''));
  const names = parts.map((part, column) =>
    /^((Open-Ended )?Response)?$/.test(part) ? questions[column] : `${questions[column]} - ${part}`,
  );
  return { kind: 'surveymonkey', names, texts: names, questions, start: index + 2 };
}
