/** Divides chains into cohorts: as many as fit in one set of buffers. Cohorts share only the data. */

/** Chains side by side in a workgroup: a GPU's warp. */
const MOST_LANES = 32;

/** Rows that are not whole warps are padded to this, where there is room. */
const ALIGNMENT = 4;

/**
 * Rows of whole warps load best. But the host's draws are as wide as the rows, and their padding
 * is not counted against `--memory`, so it is kept to this share of the chains.
 */
const MOST_PADDING = 1 / 8;

export interface Division {
  /** A power of two. */
  readonly lanes: number;
  /** The length of a table's row, in every cohort. */
  readonly width: number;
  readonly cohorts: readonly { readonly firstChain: number; readonly chains: number }[];
}

/** @param room The chains that a buffer holds: at least one. */
export function divideChains(chains: number, room: number): Division {
  let lanes = 1;
  while (lanes < Math.min(chains, MOST_LANES) && 2 * lanes <= room) lanes *= 2;

  const count = Math.ceil(chains / (lanes * Math.floor(room / lanes)));
  const widthIn = (step: number): number => step * Math.ceil(chains / count / step);
  const aligned = widthIn(lanes);
  const width =
    count * aligned <= (1 + MOST_PADDING) * chains ? aligned : widthIn(Math.min(lanes, ALIGNMENT));
  const cohorts = Array.from({ length: Math.ceil(chains / width) }, (_, index) => ({
    firstChain: index * width,
    chains: Math.min(width, chains - index * width),
  }));
  return { lanes, width, cohorts };
}
