/** The values in which a wide table's responses are written: those that its columns share. */
import { isNumber } from '../numbers.js';
import type { ReadOptions } from '../options.js';
import { MOST_LABELS } from '../responses.js';
import { oppositeOf, poleOf, valueKey } from '../values.js';
import { isAbstention, onCommonScale } from '../wordings.js';
import type { Census } from './census.js';
import { ItemNames } from './orders.js';

/** A column with more different values than this is free text or a measurement. */
const MOST_VALUES = 12;

/** A choice stands in at least this share of the columns that the commonest one does. */
const SHARED_CHOICE = 0.1;

/** Of an item's cells, where the labels are known. A mere "Neutral" is common to many scales. */
const LEAST_SHARE = 0.4;

/** Fewer wordings of a scale may be among other choices by chance. */
const FEWEST_WORDINGS = 3;

export class Vocabulary {
  /** Whether the labels are known from more than where they stand, so that a column without them is no item. */
  readonly isClosed: boolean;
  private readonly labels: Pick<ReadonlySet<string>, 'has'>;
  /** Whatever stands beside the labels is a response too, or else an error to be reported. */
  private readonly related: ReadonlySet<string>;

  /** @param voters The columns that count in deciding what the labels are. */
  constructor(
    private readonly census: Census,
    voters: readonly number[],
    options: ReadOptions & { readonly knownLabels?: readonly string[] },
  ) {
    const levels = this.levels(voters, options);
    this.isClosed = levels !== null || options.ranked === 'order';
    if (levels) this.labels = levels;
    else if (options.ranked === 'order') this.labels = new ItemNames(census, voters);
    else if (options.ranked)
      this.labels = { has: (key) => isNumber(key) && !(+key > voters.length) };
    else if (options.continuous) this.labels = { has: isNumber };
    else if (options.multipleChoice)
      this.labels = new Set([
        ...this.choices(voters, options.choices !== undefined),
        ...(options.knownLabels ?? []).map(valueKey),
      ]);
    else this.labels = this.commonestPair(voters, options.yes?.map(valueKey) ?? []);
    const beside = voters.filter((column) => this.isMostlyLabels(column));
    this.related = new Set(beside.flatMap((column) => census.values(column)));
  }

  isLabel(key: string): boolean {
    return this.labels.has(key) || poleOf(key) !== undefined;
  }

  /** Whether the key is one of the labels as this table writes them, or the opposite of one. */
  isWrittenSo(key: string): boolean {
    return this.labels.has(key) || this.labels.has(oppositeOf(key) ?? key);
  }

  isOnlyLabels(column: number): boolean {
    return this.census.values(column).every((key) => this.isLabel(key));
  }

  isMostlyLabels(column: number): boolean {
    let lead = 0;
    for (const [key, count] of this.census.counts(column))
      lead += this.labels.has(key) ? count : -count;
    return !this.census.isEmpty(column) && (lead >= 0 || this.isOnlyLabels(column));
  }

  /** In doubt, yes: a wrong column then stops the reading, where a dropped one would not. */
  holdsResponses(column: number): boolean {
    if (this.isClosed)
      return this.census.share(column, (key) => this.labels.has(key)) > LEAST_SHARE;
    const values = this.census.values(column);
    const isRelated = (key: string): boolean => this.labels.has(key) || this.related.has(key);
    return this.isMostlyLabels(column) || (values.length <= MOST_VALUES && values.some(isRelated));
  }

  /** Levels in words: those that were listed, or a usual scale's, with what declines to rate. */
  private levels(voters: readonly number[], { ordinal }: ReadOptions): Set<string> | null {
    if (!ordinal) return null;
    const { census } = this;
    const seen = [...this.score(voters, MOST_LABELS).keys()];
    const keys = ordinal === true ? [...onCommonScale(seen).keys()] : ordinal.map(valueKey);
    const levels = new Set([...keys, ...seen.filter(isAbstention)]);
    const items = voters.filter((column) => census.share(column, (key) => levels.has(key)) > 0.5);
    const shared = this.choices(voters, false);
    const rivals = voters.filter((column) => census.share(column, (key) => shared.has(key)) > 0.5);
    const isScale = keys.filter((key) => !isNumber(key)).length >= FEWEST_WORDINGS;
    return isScale && 3 * items.length > rivals.length ? levels : null;
  }

  /**
   * The values that columns share. If items have choices of their own, as most columns then show,
   * also those that repeat within a column.
   */
  private choices(voters: readonly number[], mayDiffer: boolean): Set<string> {
    const { census } = this;
    const scores = this.score(voters, MOST_LABELS);
    const most = [...scores.values()].reduce((best, { columns }) => Math.max(best, columns), 0);
    const isShared = (key: string): boolean =>
      (scores.get(key)?.columns ?? 0) >= Math.max(2, SHARED_CHOICE * most);
    const repeating = voters.filter((c) => census.hasRepeats(c) && census.isCategorical(c));
    const apart = repeating.filter((column) => !census.values(column).some(isShared));
    const own = mayDiffer || 2 * apart.length >= repeating.length ? repeating : [];
    return new Set([
      ...[...scores.keys()].filter(isShared),
      ...own.flatMap((c) => census.values(c)).filter((key) => scores.get(key)?.cells !== 1),
    ]);
  }

  /** The two values found in the most columns. A tie goes to Yes and No, and then away from the ids. */
  private commonestPair(voters: readonly number[], told: string[]): Set<string> {
    const isKnown = (key: string): number =>
      Number(told.includes(key) || poleOf(key) !== undefined);
    const ranked = [...this.score(voters, MOST_VALUES)].sort(
      ([a, first], [b, second]) =>
        second.columns - first.columns || isKnown(b) - isKnown(a) || second.cells - first.cells,
    );
    const best = ranked.slice(0, 2).map(([key]) => key);
    // Beside unanimous responses, the runner-up may be only an id or a constant.
    const isStray =
      best.length === 2 && isKnown(best[0]) > isKnown(best[1]) && ranked[1][1].columns === 1;
    return new Set([...told, ...best.slice(0, isStray ? 1 : 2)]);
  }

  /** Where each value stands, among the columns that have few. */
  private score(
    voters: readonly number[],
    mostValues: number,
  ): Map<string, { columns: number; cells: number }> {
    const scores = new Map<string, { columns: number; cells: number }>();
    for (const column of voters.toReversed()) {
      const counts = this.census.counts(column);
      if (counts.size > mostValues || this.census.isTime(column)) continue;
      for (const [key, count] of counts) {
        const { columns, cells } = scores.get(key) ?? { columns: 0, cells: 0 };
        scores.set(key, { columns: columns + 1, cells: cells + count });
      }
    }
    return scores;
  }
}
