/** How much one kernel call can take. Work is cut to fit, or refused: it never goes wrong. */
import { InputError } from '../../../platform/errors.js';

/** Kernels hold indices in float32, which is exact up to here. */
const EXACT_INDICES = 2 ** 24;

/** WebGPU's 65,535 workgroups in one direction, of gpu.js's 8 threads each. */
const ROWS_PER_CALL = 65_535 * 8;

/** Responses × chains. It keeps a call on a slow GPU well under a display's watchdog. */
const CELLS_PER_CALL = 2 ** 29;

const BYTES_PER_NUMBER = Float32Array.BYTES_PER_ELEMENT;

/** The most chains whose tables fit one call, when the largest has this many numbers for each. */
export function mostChains(numbers: number, maxBufferBytes: number): number {
  if (numbers > EXACT_INDICES) {
    throw new InputError(
      `The gpujs engine takes tables of at most ${EXACT_INDICES} numbers, and this data needs one of ` +
        `${numbers}. Use --engine simd.`,
    );
  }
  const chainBytes = numbers * BYTES_PER_NUMBER;
  requireBuffer(chainBytes, maxBufferBytes);
  return Math.floor(Math.min(EXACT_INDICES / numbers, maxBufferBytes / chainBytes));
}

/** The most rows in one call, when each needs `numbers` in the largest buffer. */
export function mostRows(numbers: number, maxBufferBytes: number): number {
  requireBuffer(numbers * BYTES_PER_NUMBER, maxBufferBytes);
  return Math.min(ROWS_PER_CALL, Math.floor(maxBufferBytes / BYTES_PER_NUMBER / numbers));
}

/** The most responses in one call, which must be no fewer than `needed`. */
export function mostResponses(needed: number, chains: number, maxBufferBytes: number): number {
  requireBuffer(needed * BYTES_PER_NUMBER, maxBufferBytes);
  return Math.min(EXACT_INDICES, CELLS_PER_CALL / chains, maxBufferBytes / BYTES_PER_NUMBER);
}

function requireBuffer(bytes: number, maxBufferBytes: number): void {
  if (bytes <= maxBufferBytes) return;
  throw new InputError(
    `For this data the gpujs engine needs a buffer of ${bytes} bytes, and the device allows ` +
      `${maxBufferBytes}. Use --engine simd.`,
  );
}
