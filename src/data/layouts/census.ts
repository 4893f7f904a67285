/** Tells the columns of responses from the others, by what they hold. */
import type { Sheet } from '../formats/sheet.js';
import { unlabelledKeys, type ReadOptions } from '../options.js';
import { MOST_LABELS } from '../responses.js';
import { oppositeOf, poleOf, valueKey } from '../values.js';

/** A column with more different values than this is free text or a measurement. */
const MOST_VALUES = 12;

/** A choice stands in at least this share of the columns that the commonest one does. */
const SHARED_CHOICE = 0.1;

/** What one column holds, apart from missing responses. */
interface Tally {
  readonly counts: Map<string, number>;
  total: number;
}

export class Census {
  /** The values that look like responses. */
  private readonly labels: Set<string>;
  private readonly related: ReadonlySet<string>;
  private readonly tallies = new Map<number, Tally>();
  private readonly keys = new Map<number, string | null>();
  private readonly missing: ReadonlySet<string>;

  /** @param hasSay Whether a column counts in deciding what the labels are. */
  constructor(
    private readonly sheet: Sheet,
    rows: Uint32Array,
    columns: readonly number[],
    options: ReadOptions,
    hasSay: (column: number) => boolean = () => true,
  ) {
    this.missing = unlabelledKeys(options);
    for (const column of columns) this.tallies.set(column, this.tally(rows, column));
    const voters = columns.filter(hasSay);
    this.labels = options.multipleChoice
      ? this.choices(voters, options.choices !== undefined)
      : this.commonestValues(voters, options.yes?.map(valueKey) ?? []);
    // Whatever stands beside the labels is a response too, or else an error to be reported.
    const beside = voters.filter((column) => this.isMostlyLabels(column));
    this.related = new Set(beside.flatMap((column) => this.values(column)));
  }

  /** The key of a cell, or `null` if it gives no label. */
  key(row: number, column: number): string | null {
    const code = this.sheet.code(row, column);
    let key = this.keys.get(code);
    if (key === undefined) {
      key = valueKey(this.sheet.dictionary.texts[code]);
      if (this.missing.has(key)) key = null;
      this.keys.set(code, key);
    }
    return key;
  }

  isMissing(key: string): boolean {
    return this.missing.has(key);
  }

  isLabel(key: string): boolean {
    return this.labels.has(key) || poleOf(key) !== undefined;
  }

  /** Whether the key is one of the labels as this table writes them, or the opposite of one. */
  isWrittenSo(key: string): boolean {
    return this.labels.has(key) || this.labels.has(oppositeOf(key) ?? key);
  }

  values(column: number): string[] {
    return [...this.of(column).counts.keys()];
  }

  isEmpty(column: number): boolean {
    return this.of(column).total === 0;
  }

  hasRepeats(column: number): boolean {
    return this.of(column).counts.size < this.of(column).total;
  }

  isOnlyLabels(column: number): boolean {
    return this.values(column).every((key) => this.isLabel(key));
  }

  isMostlyLabels(column: number): boolean {
    const { counts, total } = this.of(column);
    let labelled = 0;
    for (const key of this.labels) labelled += counts.get(key) ?? 0;
    return total > 0 && (2 * labelled >= total || this.isOnlyLabels(column));
  }

  /** In doubt, yes: a wrong column then stops the reading, where a dropped one would not. */
  holdsResponses(column: number): boolean {
    const values = this.values(column);
    const isRelated = (key: string): boolean => this.labels.has(key) || this.related.has(key);
    return this.isMostlyLabels(column) || (values.length <= MOST_VALUES && values.some(isRelated));
  }

  private of(column: number): Tally {
    return this.tallies.get(column) ?? { counts: new Map(), total: 0 };
  }

  private tally(rows: Uint32Array, column: number): Tally {
    const tally: Tally = { counts: new Map(), total: 0 };
    // Enough responses settle what a column is, but a sparse one may have to be read to its end.
    for (let index = 0; index < rows.length && tally.total < 200; index++) {
      const key = this.key(rows[index], column);
      if (key === null) continue;
      tally.counts.set(key, (tally.counts.get(key) ?? 0) + 1);
      tally.total++;
    }
    return tally;
  }

  /**
   * The values that columns share. If items have choices of their own, as most columns then show,
   * also those that repeat within a column.
   */
  private choices(voters: number[], mayDiffer: boolean): Set<string> {
    const scores = this.score(voters, MOST_LABELS);
    const most = [...scores.values()].reduce((best, { columns }) => Math.max(best, columns), 0);
    const isShared = (key: string): boolean =>
      (scores.get(key)?.columns ?? 0) >= Math.max(2, SHARED_CHOICE * most);
    const repeating = voters.filter(
      (column) => this.hasRepeats(column) && this.values(column).length <= MOST_LABELS,
    );
    const apart = repeating.filter((column) => !this.values(column).some(isShared));
    const own = mayDiffer || 2 * apart.length >= repeating.length ? repeating : [];
    return new Set([
      ...[...scores.keys()].filter(isShared),
      ...own.flatMap((column) => this.values(column)).filter((key) => scores.get(key)?.cells !== 1),
    ]);
  }

  /** Where each value stands, among the columns that have few. */
  private score(
    voters: number[],
    mostValues: number,
  ): Map<string, { columns: number; cells: number }> {
    const scores = new Map<string, { columns: number; cells: number }>();
    for (const { counts } of voters.map((column) => this.of(column)).reverse()) {
      if (counts.size > mostValues) continue;
      for (const [key, count] of counts) {
        const { columns, cells } = scores.get(key) ?? { columns: 0, cells: 0 };
        scores.set(key, { columns: columns + 1, cells: cells + count });
      }
    }
    return scores;
  }

  /** The two values found in the most columns. A tie goes to Yes and No, and then away from the ids. */
  private commonestValues(voters: number[], told: string[]): Set<string> {
    const scores = this.score(voters, MOST_VALUES);
    const isKnown = (key: string): number =>
      Number(told.includes(key) || poleOf(key) !== undefined);
    const ranked = [...scores].sort(
      ([a, first], [b, second]) =>
        second.columns - first.columns || isKnown(b) - isKnown(a) || second.cells - first.cells,
    );
    const best = ranked.slice(0, 2).map(([key]) => key);
    // Beside unanimous responses, the runner-up may be only an id or a constant.
    const isStray =
      best.length === 2 && isKnown(best[0]) > isKnown(best[1]) && ranked[1][1].columns === 1;
    return new Set([...told, ...best.slice(0, isStray ? 1 : 2)]);
  }
}
