/** Reasons not to take a diagnosis at its word. */
import { counted } from '../../data/phrases.js';
import type { ModelFit } from '../fit.js';
import type { Doubt } from '../trust/doubt.js';
import { modelOf } from '../trust/remedies.js';
import { doubtSearch } from '../trust/search.js';
import type { DiagnosisResult } from './result.js';

/** A Q-matrix that is wrong for this share of the items no longer says what the skills are. */
const MOSTLY_WRONG = 0.5;

export function doubtDiagnosis(fit: ModelFit): Doubt[] {
  const { skills, contradictions, items, warnings, search, data, profiles } =
    fit.result as DiagnosisResult;
  const byCode: Partial<Record<string, Omit<Doubt, 'code' | 'message'>>> = {
    'not-identified': {
      about: 'data',
      isDecisive: skills.every(({ unidentified }) => unidentified),
      remedy: {
        advice:
          'To measure those skills, add items that need each alone, or join them to others in the Q-matrix.',
      },
    },
    'q-matrix-contradicted': {
      about: 'model',
      isDecisive:
        new Set(contradictions.map(({ item }) => item)).size >= MOSTLY_WRONG * items.length,
      remedy: { advice: 'Look at those items again, and correct the Q-matrix where you agree.' },
    },
    'boundary-estimates': {
      about: 'data',
      isDecisive: false,
      remedy: { advice: 'MCMC gives every estimate an interval.', options: modelOf },
    },
  };
  const doubts = warnings.flatMap((warning): Doubt[] => {
    const doubt = byCode[warning.code];
    return doubt ? [{ ...warning, ...doubt }] : [];
  });
  const parameters =
    (fit.result.fit.parameters ?? 0) - 2 ** skills.length + (profiles?.length ?? 0);
  if (search && data.respondents < parameters) {
    const message = `With ${counted(data.respondents, 'respondent')} to ${counted(parameters, 'free parameter')}, the maximum fits their noise, and the probabilities of mastery are too sure.`;
    const remedy = { advice: 'Fit by MCMC, whose probabilities allow for that.', options: modelOf };
    doubts.unshift({ code: 'few-respondents', about: 'data', isDecisive: true, message, remedy });
  }
  return [...doubts, ...doubtSearch(search)];
}
