/** When the chains, or a search's starts, ended at different answers. */
import { counted } from '../../data/phrases.js';
import type { ModelFit } from '../fit.js';
import type { ModeContrast, ModeEstimates, ModelResult } from '../result.js';
import { isAdjusted } from './calibration.js';
import { sentences } from './phrases.js';

export const CAMP_MEANING =
  'A camp is the respondents who are clearly abler in one mode than in another.';

/** What a summary and a report show of the modes, whichever method found them. */
export interface ModesView {
  readonly modes: readonly Omit<ModeEstimates, 'isShown' | 'estimates'>[];
  readonly finder: 'chain' | 'start' | 'filter';
  readonly objectiveName: string;
  readonly overview: string;
  /** Chains that are still travelling can look like modes. */
  readonly isSettled: boolean;
}

export function viewModes({ result, chains }: ModelFit): ModesView | null {
  const { convergence, search, filter } = result;
  const modes =
    convergence?.modes.map((mode) => ({
      ...mode,
      found: mode.chains,
      objective: mode.meanLogPosterior,
    })) ?? result.modes;
  if (modes === null || modes.length < 2) return null;
  const finder = convergence ? 'chain' : filter ? 'filter' : 'start';
  const isSettled = chains?.run.assessment.isSettled ?? true;
  const overview = sentences(
    isSettled
      ? `The ${finder}s ended in ${counted(modes.length, 'mode')}: rival accounts of the responses.`
      : `The chains lie in ${modes.length} groups, but they are still moving, so a longer run may bring them together.`,
    `The other estimates are ${whoseEstimates(result) ?? ''}.`,
    filter
      ? 'The key’s probabilities weigh the modes by their evidence.'
      : `A share of ${finder}s is not a posterior probability: it shows only how easy a mode is to find.`,
  );
  const objectiveName = search?.objectiveName ?? (filter ? 'log evidence' : 'mean log posterior');
  return { modes, finder, objectiveName, overview, isSettled };
}

/** It follows "The estimates are". `null` where there is only one mode. */
export function whoseEstimates(result: ModelResult): string | null {
  const { modes, convergence } = result;
  const but = isAdjusted(result) ? ', but for the adjusted answers' : ' alone';
  if (modes) return `those of mode ${modes.findIndex(({ isShown }) => isShown) + 1}${but}`;
  return (convergence?.modes.length ?? 1) > 1 ? 'an average over all chains' : null;
}

export function modeItemName({ id, culture }: ModeContrast['items'][number]): string {
  return culture === null ? id : `${id}, key ${culture}`;
}
