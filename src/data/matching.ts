import { cleanText } from './formats/sheet.js';
import { valueKey } from './values.js';

/** The entries with this name; failing that, in any letter case; failing that, at this position. */
export function matching(names: readonly string[], wanted: string | number): number[] {
  const position = Number(wanted);
  const atPosition = /^\d+$/.test(String(wanted)) && position >= 1 && position <= names.length;
  if (typeof wanted === 'string') {
    const exact = cleanText(wanted);
    const lower = exact.toLowerCase();
    const alike = [...names.keys()].filter((index) => names[index].toLowerCase() === lower);
    const same = alike.filter((index) => names[index] === exact);
    if (alike.length > 0) return same.length > 0 ? same : alike;
  }
  return atPosition ? [position - 1] : [];
}

/** By id; failing that, by an id that differs only as `Q1` from `q1`, or `12` from `12.0`. */
export function idLookup(ids: readonly string[]): (id: string) => number | undefined {
  const exact = new Map(ids.map((id, position) => [id, position]));
  let loose: Map<string, number | undefined> | undefined;
  const looseIndex = (): Map<string, number | undefined> => {
    const index = new Map<string, number | undefined>();
    for (const [position, key] of ids.map(valueKey).entries())
      index.set(key, index.has(key) ? undefined : position);
    return index;
  };
  return (id) => exact.get(id) ?? (loose ??= looseIndex()).get(valueKey(id));
}
