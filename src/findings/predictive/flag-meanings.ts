import type { RespondentFlag } from './result.js';

/** Gravest first. */
export const FLAG_MEANINGS: Record<RespondentFlag, string> = {
  contrarian: 'went against the key more than guessing can explain',
  copying: 'shared more mistakes with another respondent than chance can explain',
  constant: 'gave one answer throughout',
  'at-chance': 'did no better than guessing',
};

export const RESPONDENT_FLAGS = Object.keys(FLAG_MEANINGS) as RespondentFlag[];
