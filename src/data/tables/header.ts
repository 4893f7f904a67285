/** Finds where a table starts, and what stands above it. */
import { matching } from '../matching.js';
import { flagForLong, unlabelledKeys, type ReadOptions } from '../options.js';
import { oppositeOf, valueKey } from '../values.js';
import { type Grid, type Header, LEFT_COLUMNS, TOP_ROWS } from './grid.js';
import { columnsFor } from './names.js';
import { RowJudge } from './row-judge.js';
import { findSurveyHeader } from './survey-header.js';

export function findHeader(grid: Grid, options: ReadOptions): Header {
  const named =
    grid.givenHeader() ??
    (options.header === false ? null : (findSurveyHeader(grid) ?? byNames(grid, options)));
  return (
    named ?? (flagForLong(options) ? byResponseColumn(grid, options) : byContrast(grid, options))
  );
}

/** The row that has the names in `--columns`, or names an item and another part of a response. */
function byNames(grid: Grid, { columns }: ReadOptions): Header | null {
  const wanted = columns?.flatMap((name) => [name, ...String(name).split('+')].map(String));
  const isHeader = (names: readonly string[]): boolean => {
    const filled = names.filter(Boolean);
    // The rows of a wide table repeat their cells, and need no closer look.
    if (filled.length < 3 || 2 * new Set(filled).size <= filled.length) return false;
    if (wanted)
      return wanted.some((name) => !/^\d*$/.test(name) && matching(names, name).length > 0);
    const [respondent, item, response] = (['respondent', 'item', 'response'] as const).map(
      (part) => columnsFor(part, names).length > 0,
    );
    return item && (respondent || response);
  };
  for (let index = 0; index < Math.min(TOP_ROWS, grid.rows.length); index++)
    if (isHeader(grid.namesAt(index, LEFT_COLUMNS))) return grid.headerAt(index);
  const comment = grid.commentHeader();
  return comment && isHeader(comment.names) ? comment : null;
}

/** With only positions to go by, the first row is a header if its response is like no other. */
function byResponseColumn(grid: Grid, options: ReadOptions): Header {
  if (!options.columns) return byContrast(grid, options);
  const { sheet, rows } = grid;
  const isTitle = (index: number): boolean => grid.namesAt(index).filter(Boolean).length < 2;
  let start = 0;
  while (start < rows.length - 1 && isTitle(start)) start++;
  const column = Number(options.columns[2]) - 1;
  const first = valueKey(sheet.text(rows[start], column));
  const isNumbering = grid.namesAt(start).every((name, index) => name === String(index));
  const isData = (): boolean =>
    column >= 0 &&
    (unlabelledKeys(options).has(first) ||
      (/^-?\d+$/.test(first) && !isNumbering) ||
      rows
        .subarray(start + 1, start + LEFT_COLUMNS)
        .some((row) => [first, oppositeOf(first)].includes(valueKey(sheet.text(row, column)))));
  const hasHeader = options.header ?? (!grid.fits(rows[start]) || !isData());
  return hasHeader ? grid.headerAt(start) : grid.noHeader(start);
}

/** The row above the data whose cells are no responses. */
function byContrast(grid: Grid, options: ReadOptions): Header {
  const top = [...grid.rows.subarray(0, TOP_ROWS).keys()];
  const judge = new RowJudge(grid, options);
  const start = top.find((index) => !judge.isTitle(index)) ?? 0;
  if (options.header === false) return grid.noHeader(start);

  // A lone row has nothing to be judged against; responses would repeat.
  if (top.length === 1 && grid.width > 3 && judge.isDistinct(0)) return grid.headerAt(0);

  const firstData = top.find((index) => judge.isData(index)) ?? top.length;
  const candidates = top.slice(0, firstData).filter((index) => judge.isNames(index));
  const index =
    candidates.find((candidate) => judge.namesTheIds(candidate)) ??
    candidates.find((candidate) => judge.isDistinct(candidate)) ??
    candidates.at(0);
  if (index === undefined)
    return (
      namesInComment(grid, judge) ?? (options.header ? grid.headerAt(start) : grid.noHeader(start))
    );

  const header = grid.headerAt(index);
  const next = index + 1;
  if (!candidates.includes(next) || !judge.isWording(next)) return header;
  return { ...header, kind: 'names-and-texts', texts: grid.namesAt(next), start: next + 1 };
}

/** A comment's words are names if they are no responses, and cannot be a sentence. */
function namesInComment(grid: Grid, judge: RowJudge): Header | null {
  const header = grid.commentHeader();
  if (!header || header.names.some((name) => judge.isResponse(name))) return null;
  const mayBeProse = grid.sheet.file.separator === ' ' || grid.width === 1;
  return mayBeProse && !header.names.slice(-2).every((name) => /\D\d+$/.test(name)) ? null : header;
}
