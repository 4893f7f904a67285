import { InputError } from '../../platform/errors.js';

/** Deflate reaches about 1,000 on one byte repeated; tables of responses reach 5 to 50. */
const LARGEST_RATIO = 250;
const HARMLESS_BYTES = 32_000_000;

export function refuseBomb(name: string, packed: number, unpacked: number): void {
  if (unpacked > HARMLESS_BYTES && unpacked > LARGEST_RATIO * packed)
    throw new InputError(
      `${name} unpacks to over ${LARGEST_RATIO} times its size, like a compression bomb. ` +
        'If it is real data, give it as uncompressed CSV.',
    );
}
