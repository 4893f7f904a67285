/** Finds rows by their ids and texts, whatever the case and accents. */

/** Those of Latin, Greek, Cyrillic, Hebrew and Arabic. The marks of Thai or Japanese make other words. */
const ACCENTS = /(?=\p{Mn})[\u0300-\u06ff]|\p{Cf}/gu;
/** Unicode does not take these apart. */
const PLAIN: Partial<Record<string, string>> = {
  ...{ Æ: 'AE', Œ: 'OE', Ø: 'O', Ł: 'L', Đ: 'D', Ħ: 'H' },
  ...{ '‘': "'", '’': "'", '“': '"', '”': '"' },
};

/** What `matcherOf` takes: a row's cells, a line each. */
export function searchable(texts: readonly string[]): string {
  return texts.map(folded).join('\n');
}

/**
 * Each phrase between the query's commas must stand in some cell. A number matches only whole:
 * `10` finds “item10”, and not “100”.
 */
export function matcherOf(query: string): (row: string) => boolean {
  const phrases = folded(query)
    .split(',')
    .map((phrase) => phrase.trim());
  return (row) => phrases.every((phrase) => row.includes(phrase));
}

/** Each number is put between NULs, so that no other contains it. */
function folded(text: string): string {
  return text
    .normalize('NFKD')
    .replace(ACCENTS, '')
    .normalize('NFC')
    .toUpperCase()
    .replace(/\P{ASCII}/gu, (letter) => PLAIN[letter] ?? letter)
    .replace(/\s+/g, ' ')
    .replace(/\p{Nd}+/gu, '\0$&\0');
}
