/** Rankings that are written as items in order: one to a cell, or several, as in `tea > milk = juice`. */
import { isNumber } from '../numbers.js';
import { poleOf } from '../values.js';
import type { Census } from './census.js';

/** The first that a cell holds parts its items, so that a name may hold a later one. */
const SEPARATORS = ['>', ';', '|', ','];

/** A cell's items, by place. Those of one place are tied. */
export function placesIn(text: string, isWhole: (text: string) => boolean): string[][] {
  if (isWhole(text)) return [[text]];
  const bare = text.replace(/^\[(.*)\]$/, (_, list: string) => list.replace(/['"]/g, ''));
  const separator = SEPARATORS.find((each) => bare.includes(each));
  const places = separator ? bare.split(separator) : [bare];
  const named = (place: string): string[] => place.split('=').flatMap((name) => name.trim() || []);
  return places.map(named).filter(({ length }) => length > 0);
}

const ORDINALS = 'first second third fourth fifth sixth seventh eighth ninth tenth'.split(' ');

/** By the places that their names give, as `rank2` or `second choice` does; or else as they stand. */
export function byPlace(columns: readonly number[], names: readonly string[]): readonly number[] {
  const placeOf = (column: number): number => {
    const name = names[column].toLowerCase();
    return (
      ORDINALS.findIndex((word) => name.includes(word)) + 1 ||
      Number(name.match(/\d+/g)?.at(-1) ?? 0)
    );
  };
  const places = new Set(columns.map(placeOf));
  const areNamed = places.size === columns.length && !places.has(0);
  return areNamed ? columns.toSorted((first, second) => placeOf(first) - placeOf(second)) : columns;
}

/** The names that recur as items do: in two columns, or in two different lists. */
export class ItemNames {
  private readonly columnsWith = new Map<string, Set<number>>();
  private readonly listsWith = new Map<string, number>();

  constructor(
    private readonly census: Census,
    columns: readonly number[],
  ) {
    const cells = columns
      .filter((column) => !census.isTime(column) && !census.isYesNo(column))
      .flatMap((column) => census.values(column).map((key) => ({ column, key })));
    for (const { column, key } of cells)
      this.columnsWith.set(key, (this.columnsWith.get(key) ?? new Set<number>()).add(column));
    for (const { key } of cells) {
      const names = placesIn(key, this.isWhole).flat();
      for (const name of names.length > 1 ? names : [])
        this.listsWith.set(name, (this.listsWith.get(name) ?? 0) + 1);
    }
  }

  /** Such as `Paris, Texas`, which stands in several columns. */
  private readonly isWhole = (key: string): boolean =>
    !key.includes('=') && (this.columnsWith.get(key)?.size ?? 0) > 1;

  /** Whether a cell names such items. */
  has(key: string): boolean {
    const isItem = (name: string): boolean =>
      this.isWhole(name) || (this.listsWith.get(name) ?? 0) > 1;
    return poleOf(key) === undefined && placesIn(key, this.isWhole).flat().some(isItem);
  }

  /** Whether most of a column's cells do, and in words or lists. */
  fills(column: number): boolean {
    const keys = this.census.values(column);
    const naming = keys.filter((key) => !isNumber(key) && this.has(key));
    return naming.length > Math.max(1, keys.length / 2);
  }
}
