/** Zip archives: workbooks, and the downloads of survey and labelling tools. */
import { unzipSync } from 'fflate';
import { refuseBomb } from './bomb.js';
import { MOST_BYTES } from './bytes.js';
import { tooLarge } from './sheet.js';

/** The parts of a workbook, and tables; not macOS's hidden copies. */
const WANTED = /(^|\/)(?!\._)[^/]*\.(xml|rels|csv|tsv|jsonl?|sav|parquet)$/i;

/** The library unpacks whatever it is given, so sizes are checked first. */
export function unzip(archive: Uint8Array, name: string): Record<string, Uint8Array> {
  let [unpacked, entries] = [0, 0];
  return unzipSync(archive, {
    filter: (entry) => {
      // An entry takes at least 46 bytes, whatever count a damaged directory claims.
      if (++entries > archive.length / 46) throw new Error('its directory is invalid');
      if (!WANTED.test(entry.name)) return false;
      unpacked += entry.originalSize;
      refuseBomb(name, archive.length, unpacked);
      if (unpacked > MOST_BYTES) throw tooLarge(name, MOST_BYTES, 'unpacked byte');
      return true;
    },
  });
}
