/** Whether the respondents share a key. The answer claims no more than the run has checked. */
import { fixed, percent } from '../../data/figures.js';
import { counted, grouped, listed } from '../../data/phrases.js';
import { certainty, SETTLED } from '../answer-key.js';
import type { Fit } from '../fit.js';
import type { Culture, KeyedResult } from '../result.js';
import { isolated } from './direction.js';
import type { Finding } from './finding.js';
import { differingItems, keysOverview } from './key.js';
import { whoseEstimates } from './modes.js';
import {
  correlations,
  cultureName,
  cultureNoun,
  isUnconverged,
  isWarned,
  laterEigenvalue,
  missesPosterior,
  pValue,
  sentences,
} from './phrases.js';

type Verdict = Omit<Finding, 'question'>;

/** An eigenvalue ratio that fewer replicates than this fall to casts doubt on a single key. */
const DOUBTFUL = 0.05;

export function consensusOf({ result }: Fit<KeyedResult>): Verdict {
  const { cultures, checks, items } = result;
  const concern = (answer: string, ...detail: (string | false)[]): Verdict => ({
    answer,
    detail: sentences(...detail),
    isConcern: true,
  });
  const ratio = describeRatio(result);

  if (missesPosterior(result))
    return concern('Not shown.', 'The published sampler does not draw from the posterior.');
  if (isWarned(result, 'constant-key'))
    return concern('Not shown.', 'The key came out nearly constant, so it may not be a consensus.');
  const objection = result.trust.reasons.find(
    ({ about, isDecisive }) => isDecisive && about !== 'computation',
  );
  if (objection?.code === 'rival-keys')
    return concern(
      'Not a single one.',
      'There are rival keys.',
      result.modes !== null && `The estimates are ${whoseEstimates(result) ?? ''}.`,
    );
  if (objection) return concern('Not shown.', 'The verdict says why.');

  const hasSecondFactor = isWarned(result, 'second-factor');
  const early = (...detail: string[]): Verdict =>
    concern('Too early to say.', 'The run has not converged. As it stands,', ...detail);
  const occupied = cultures?.filter(({ respondents }) => respondents > 0) ?? [];
  if (occupied.length > 1) {
    const { answer, detail } = describeCultures(result, occupied);
    if (isUnconverged(result)) return early(detail);
    if (!hasSecondFactor) return { answer, detail };
    return concern(answer, detail, 'There may be more keys than the model has.', ratio);
  }

  // An answer that was given as known shows nothing about the respondents.
  const inferred = items.filter(({ known }) => !known);
  const settled = inferred.filter((item) => certainty(item) >= SETTLED).length;
  const support = sentences(
    `${grouped(settled)} of ${counted(inferred.length, inferred.length < items.length ? 'unknown answer' : 'answer')} ${settled === 1 ? 'has' : 'have'} a probability of ${SETTLED} or more.`,
    cultures &&
      `The model had room for ${cultures.length} cultures, and every respondent most probably belongs to the same one.`,
  );
  if (hasSecondFactor) return concern('There may be more than one.', ratio, support);
  if (isUnconverged(result)) return early(support, ratio);
  if (2 * settled < inferred.length)
    return concern('Not a clear one.', settled > 0 && 'Only', support, ratio);
  if (!checks?.eigenvalueRatio) {
    const rival = result.search?.optima.find(({ keyDifferences }) => keyDifferences > 0);
    const detail = sentences(
      'If everyone shares one key,',
      support,
      rival &&
        `Another start ended at a key that differs on ${counted(rival.keyDifferences, 'item')}.`,
    );
    return { answer: 'Assumed, and not checked.', detail };
  }
  if (checks.eigenvalueRatio.pValue < DOUBTFUL)
    return concern('Yes, but with signs of a second.', support, ratio);
  return { answer: 'Yes.', detail: sentences(support, 'Nothing points to a second key.', ratio) };
}

function describeRatio(result: KeyedResult): string {
  const { checks } = result;
  if (!checks?.eigenvalueRatio) return '';
  const { observed, replicated, pValue: share } = checks.eigenvalueRatio;
  if (observed === null || replicated.median === null) return '';
  return `The first principal component of ${correlations(result)} is ${fixed(observed, 1)} times ${laterEigenvalue(result)}, where the model expects about ${fixed(replicated.median, 1)} (${pValue(share, checks.draws)}).`;
}

function describeCultures(result: KeyedResult, occupied: readonly Culture[]): Verdict {
  const sizes = (result.cultures ?? []).flatMap(({ respondents, share }, culture) =>
    respondents === 0
      ? []
      : `${isolated(cultureName(result, culture))} has ${counted(respondents, 'respondent')} (${percent(share)})`,
  );
  const all = counted(occupied.length, cultureNoun(occupied));
  return {
    answer:
      differingItems(result).length > 0
        ? `Not a single one: the ${all} differ.`
        : `The ${all} may share one.`,
    detail: `${listed(sizes, 'and')}. ${keysOverview(result)}`,
  };
}
