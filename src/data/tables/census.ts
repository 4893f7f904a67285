/** What each column holds, from a sample of its cells. */
import type { Sheet } from '../formats/sheet.js';
import { unlabelledKeys, type ReadOptions } from '../options.js';
import { MOST_LABELS } from '../responses.js';
import { poleOf, valueKey } from '../values.js';

/** Enough to settle what a column is. A sparse one is searched to its end for them. */
const SAMPLE_CELLS = 200;
/** A prime above any count of rows, so its multiples visit them all, scattered. */
const STRIDE = 2_654_435_761;

const TIME = /^(\d{1,4}[-/.]\d{1,2}[-/.]\d{2,4}(?!\d)|\d{1,2}:\d\d)/;

export class Census {
  readonly missing: ReadonlySet<string>;
  private readonly tallies = new Map<number, ReadonlyMap<string, number>>();
  private readonly keys = new Map<number, string | null>();

  constructor(
    private readonly sheet: Sheet,
    private readonly rows: Uint32Array,
    options: ReadOptions,
  ) {
    this.missing = unlabelledKeys(options);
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

  /** How often each key stands in the sample. */
  counts(column: number): ReadonlyMap<string, number> {
    const known = this.tallies.get(column);
    if (known) return known;
    const { rows } = this;
    const counts = new Map<string, number>();
    for (let step = 0, at = 0, total = 0; step < rows.length && total < SAMPLE_CELLS; step++) {
      const key = this.key(rows[at], column);
      at = (at + STRIDE) % rows.length;
      if (key === null) continue;
      counts.set(key, (counts.get(key) ?? 0) + 1);
      total++;
    }
    this.tallies.set(column, counts);
    return counts;
  }

  values(column: number): string[] {
    return [...this.counts(column).keys()];
  }

  /** The share of its sampled cells that pass. */
  share(column: number, passes: (key: string) => boolean): number {
    let [passed, all] = [0, 0];
    for (const [key, count] of this.counts(column)) {
      if (passes(key)) passed += count;
      all += count;
    }
    return passed / all || 0;
  }

  isEmpty(column: number): boolean {
    return this.counts(column).size === 0;
  }

  hasRepeats(column: number): boolean {
    return [...this.counts(column).values()].some((count) => count > 1);
  }

  isYesNo(column: number): boolean {
    return !this.isEmpty(column) && this.values(column).every((key) => poleOf(key) !== undefined);
  }

  isTime(column: number): boolean {
    return !this.isEmpty(column) && this.values(column).every((key) => TIME.test(key));
  }

  /** Whether it has few values, as responses do, and unlike ids, text or measurements. */
  isCategorical(column: number): boolean {
    const isFew = this.hasRepeats(column) && this.counts(column).size <= MOST_LABELS;
    return this.isYesNo(column) || (isFew && !this.isTime(column));
  }
}
