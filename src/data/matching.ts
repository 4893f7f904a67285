import { cleanText } from './formats/sheet.js';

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
