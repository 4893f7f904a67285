/** Divides chains into cohorts: as many as fit in one set of buffers. Cohorts share only the data. */
import { InputError } from '../../platform/errors.js';
import type { Device } from './device.js';

/** Chains side by side in a workgroup. Four chains' keys make a word, and 32 a GPU's warp. */
const FEWEST_LANES = 4;
const MOST_LANES = 32;

/**
 * Rows of whole warps load best. But the host's draws are as wide as the rows, and their padding
 * is not counted against `--memory`, so it is kept to this share of the chains.
 */
const MOST_PADDING = 1 / 8;

export interface Division {
  /** A power of two. */
  readonly lanes: number;
  /** The length of a table's row, in every cohort: a multiple of four. */
  readonly width: number;
  readonly cohorts: readonly { readonly firstChain: number; readonly chains: number }[];
}

/** @param bytesPerChain In the largest buffer. */
export function divideChains(device: Device, chains: number, bytesPerChain: number): Division {
  requireBuffer(device, FEWEST_LANES * bytesPerChain);
  const room = Math.floor(device.maxBufferBytes / bytesPerChain);
  let lanes = FEWEST_LANES;
  while (lanes < Math.min(chains, MOST_LANES) && 2 * lanes <= room) lanes *= 2;

  const count = Math.ceil(chains / (lanes * Math.floor(room / lanes)));
  const widthIn = (step: number): number => step * Math.ceil(chains / count / step);
  const aligned = widthIn(lanes);
  const width = count * aligned <= (1 + MOST_PADDING) * chains ? aligned : widthIn(FEWEST_LANES);
  const cohorts = Array.from({ length: Math.ceil(chains / width) }, (_, index) => ({
    firstChain: index * width,
    chains: Math.min(width, chains - index * width),
  }));
  return { lanes, width, cohorts };
}

/** Refuses work that cannot be cut small enough. */
export function requireBuffer(device: Device, bytes: number): void {
  if (bytes <= device.maxBufferBytes) return;
  const figure = (value: number): string => value.toLocaleString('en');
  throw new InputError(
    `These data need a buffer of ${figure(bytes)} bytes, and ${device.name} allows ` +
      `${figure(device.maxBufferBytes)}. Use --engine simd.`,
  );
}
