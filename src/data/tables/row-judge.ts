/** Judges the rows at the top of a grid by how they differ from those at the bottom. */
import { holdsNumbers, type ReadOptions } from '../options.js';
import { valueKey } from '../values.js';
import { Census } from './census.js';
import { type Grid, LEFT_COLUMNS, TOP_ROWS } from './grid.js';
import { columnsFor, isBookkeeping, isIndex, isSurelyId } from './names.js';
import { Vocabulary } from './vocabulary.js';

export class RowJudge {
  private readonly census: Census;
  private readonly vocabulary: Vocabulary;
  /** The columns that seem to hold responses. */
  private readonly columns: number[];

  constructor(
    private readonly grid: Grid,
    private readonly options: ReadOptions,
  ) {
    const { sheet, rows, width } = grid;
    const all = Array.from({ length: Math.min(width, LEFT_COLUMNS) }, (_, column) => column);
    const filled = rows.slice(-4 * TOP_ROWS).filter((r) => grid.fits(r) && sheet.extent(r) > 0);
    // Many labels take many rows to show, and a name that stands once is not taken for a choice.
    const bottom = filled.subarray(Math.min(filled.length >> 1, options.multipleChoice ? 1 : 3));
    this.census = new Census(sheet, bottom, options);
    this.vocabulary = new Vocabulary(this.census, all, options);
    const labelled = all.filter((column) => this.vocabulary.isMostlyLabels(column));
    // The first column may be ids, and with few rows those can pass for labels.
    const columns = labelled.filter((column) => column > 0);
    this.columns = columns.length > 0 ? columns : all.slice(Math.min(1, width - 1));
  }

  /** A line of prose, or of a key and a value, which may stand above a table. */
  isTitle(index: number): boolean {
    const { sheet, rows, width } = this.grid;
    const row = rows[index];
    if (sheet.extent(row) === 0) return !this.grid.fits(row);
    if (this.hasLabel(index) || this.isNames(index)) return false;
    if (!this.grid.fits(row)) return true;
    // One word above a column of ids may be a respondent who gave no responses.
    const mayBeId =
      !this.vocabulary.isOnlyLabels(0) &&
      !/\s/.test(sheet.text(row, 0)) &&
      !this.grid.hasGapBelow(index);
    return sheet.extent(row) === 1 && width > 1 && !mayBeId;
  }

  isResponse(text: string): boolean {
    const key = valueKey(text);
    return this.vocabulary.isWrittenSo(key) || this.census.missing.has(key);
  }

  isData(index: number): boolean {
    const { sheet, rows, width } = this.grid;
    // A note such as "Wave,1" holds a label too.
    const mayBeNote = sheet.extent(rows[index]) <= 2 && width > 3;
    return (
      !mayBeNote && this.grid.fits(rows[index]) && this.hasLabel(index) && !this.isNames(index)
    );
  }

  /** Whether the row could name the columns of responses. */
  isNames(index: number): boolean {
    const names = this.grid.namesAt(index, LEFT_COLUMNS);
    const cells = this.cells(index).filter(Boolean);
    if (2 * cells.length <= this.columns.length) return false;
    const { sheet, rows, width } = this.grid;
    if (sheet.extent(rows[index]) <= Math.min(2, width - 2) && !this.namesTheIds(index))
      return false;

    const keys = cells.map(valueKey).filter((key) => !this.census.missing.has(key));
    const repeats = new Set(keys).size < keys.length;
    if (repeats && keys.some((key) => this.vocabulary.isWrittenSo(key))) return false;
    // Items may be named "y" and "n", so long as the responses are written otherwise.
    const isDistinct = names.length > 1 && this.isDistinct(index);
    const foreign = keys.filter((key) =>
      isDistinct ? !this.vocabulary.isWrittenSo(key) : !this.vocabulary.isLabel(key),
    );
    if (2 * foreign.length > keys.length || this.countsUp(names, index)) return true;
    // Items may be named like the choices, as A, B and C.
    return this.options.multipleChoice === true && names.some(isSurelyId) && isDistinct;
  }

  namesTheIds(index: number): boolean {
    const names = this.grid.namesAt(index, LEFT_COLUMNS);
    return (
      this.isDistinct(index) &&
      (columnsFor('respondent', names).length > 0 || names.some(isBookkeeping))
    );
  }

  isDistinct(index: number): boolean {
    const cells = this.cells(index);
    return !cells.includes('') && new Set(cells).size === cells.length;
  }

  /** Whether the row reads as questions, rather than as one respondent's odd answers. */
  isWording(index: number): boolean {
    const cells = this.cells(index);
    const phrases = cells.filter((cell) => cell.split(' ', 3).length === 3 || cell.endsWith('?'));
    return this.isDistinct(index) && 2 * phrases.length > cells.length;
  }

  private cells(index: number): string[] {
    const names = this.grid.namesAt(index, LEFT_COLUMNS);
    return this.columns.map((column) => names[column]);
  }

  private hasLabel(index: number): boolean {
    const row = this.grid.rows[index];
    const columns = this.vocabulary.isMostlyLabels(0) ? [0, ...this.columns] : this.columns;
    return columns.some((column) => this.vocabulary.isLabel(this.census.key(row, column) ?? ''));
  }

  /** Whether the first column counts from 0 below the first row, as pandas' index does. */
  private isIndexed(): boolean {
    const { sheet, rows } = this.grid;
    return rows.subarray(1).every((row, index) => sheet.text(row, 0) === String(index));
  }

  /** Item numbers: 0, 1, 2… or 1, 2, 3…, unless they could just as well be responses. */
  private countsUp(names: string[], index: number): boolean {
    const hasCorner = !/^\d+$/.test(names[0]);
    const numbers = names.slice(hasCorner ? 1 : 0);
    const first = Number(numbers[0]);
    if (!(first <= 1) || numbers.some((name, offset) => name !== String(first + offset)))
      return false;
    const cornerIsName = isIndex(names[0]) || /^(id|respondent)$/i.test(names[0]);
    const aboveIds =
      cornerIsName &&
      !this.census.isEmpty(0) &&
      (!this.vocabulary.isOnlyLabels(0) || this.isIndexed());
    if (aboveIds || numbers.some((name) => !this.vocabulary.isLabel(name))) return true;
    // Among choices that are numbers, a short count is in doubt, and `refuseDoubtfulEdges` says so.
    const { multipleChoice = false } = this.options;
    return (multipleChoice || holdsNumbers(this.options)) && index === 0 && numbers.length >= 3;
  }
}
