/** sav-reader's base class, which it does not export. Only `require` can load the package. */
import { createRequire } from 'node:module';

const library = createRequire(import.meta.url)('sav-reader') as { SavBufferReader: object };

export const SavReader: unknown = Object.getPrototypeOf(library.SavBufferReader);
