/** When the chains ended at different answers. */
import type { Convergence, Mode } from '../result.js';
import { sentences } from './phrases.js';

export const CAMP_MEANING =
  'A camp is the respondents who are clearly abler in one mode than in another.';

export function modesOverview({ modes }: Convergence, isSettled: boolean): string {
  return sentences(
    isSettled
      ? `The chains ended in ${modes.length} modes: accounts of the responses between which no chain moved.`
      : `The chains lie in ${modes.length} groups, but they are still moving, so a longer run may bring them together.`,
    'The estimates are an average over them, which may describe nobody.',
    'A share of chains is not a posterior probability: it shows only how easy a mode is to find.',
  );
}

export function modeItemName({ id, culture }: Mode['items'][number]): string {
  return culture === null ? id : `${id}, key ${culture}`;
}
