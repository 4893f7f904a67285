import type { ReadOptions } from '../data/options.js';
import { lineLength, type Responses } from '../data/responses.js';
import {
  AGREEMENT_METHODS,
  type AgreementMethod,
  type PairMatrix,
} from '../estimators/classical/agreement.js';
import { createPace } from '../estimators/classical/pace.js';
import { weighItem } from '../estimators/classical/weighted-key.js';
import { describeItem } from '../findings/answer-key.js';
import { describeData } from '../findings/assemble.js';
import type { ConsensusItem, ConsensusResult } from '../findings/consensus/result.js';
import { judge } from '../findings/consensus/verdict.js';
import { consensusWarnings } from '../findings/consensus/warnings.js';
import { figure } from '../findings/estimates.js';
import { FORMAT_VERSION } from '../findings/result.js';
import { addScore } from '../findings/scoring.js';
import { loadResponses, READ_OPTION_NAMES, type ResponseSource } from '../options/load.js';
import { PROBABILITY } from '../options/model.js';
import { checkAllOptions } from '../options/rules.js';
import { loadTruth, SCORING_RULES, type ScoringOptions } from '../options/truth.js';
import { InputError } from '../platform/errors.js';
import { FUNCTION, oneOf, SIGNAL } from '../platform/option-rules.js';

export interface ConsensusOptions extends Omit<ReadOptions, 'dontKnow' | 'group'>, ScoringOptions {
  /** How agreement is measured. Default: `covariance`, or `matches` for multiple choice. */
  readonly method?: AgreementMethod;
  /** The share of items whose answer is Yes. Default: 0.5. */
  readonly baseRate?: number;
  readonly onProgress?: (progress: { phase: 'reading' | 'estimating'; fraction: number }) => void;
}

const RULES = {
  method: oneOf(AGREEMENT_METHODS),
  baseRate: PROBABILITY,
  ...SCORING_RULES,
  signal: SIGNAL,
  onProgress: FUNCTION,
};

/** The matrix of more would be hundreds of megabytes of JSON. */
const MOST_IN_MATRIX = 1000;

/**
 * Classical consensus analysis: factors the respondents' agreement, and weights the key by the
 * competences that it gives.
 *
 * @throws InputError for bad responses or options, or under 3 or over 5,000 respondents.
 */
export async function consensus(
  source: ResponseSource,
  options: ConsensusOptions = {},
): Promise<ConsensusResult> {
  const began = performance.now();
  checkAllOptions(options, RULES, READ_OPTION_NAMES);
  const { signal, onProgress, baseRate = 0.5 } = options;

  onProgress?.({ phase: 'reading', fraction: 0 });
  const data = await loadResponses(source, options);
  refuseUnfit(data, options);
  const { method = data.multipleChoice ? 'matches' : 'covariance' } = options;
  const truth = await loadTruth(data, options);

  const { analyseAgreement } = await import('../estimators/classical/analyse.js');
  const pace = createPace(signal, (fraction) => onProgress?.({ phase: 'estimating', fraction }));
  const analysis = await analyseAgreement(data, method, baseRate, pace);
  const { agreement, competences, secondLoadings } = analysis;
  const prior = data.multipleChoice ? data.labels.map(() => 1) : [1 - baseRate, baseRate];

  const result: ConsensusResult = {
    formatVersion: FORMAT_VERSION,
    method,
    baseRate: data.multipleChoice ? null : baseRate,
    data: describeData(data),
    ...judge(analysis),
    respondents: data.respondents.map((id, respondent) => ({
      id,
      responses: lineLength(data.byRespondent, respondent),
      competence: figure(competences[respondent]),
      secondFactor: secondLoadings && figure(secondLoadings[respondent]),
    })),
    items: data.items.map((_, item) =>
      settleTie(describeItem(data, item, weighItem(data, item, competences, prior))),
    ),
    agreement: agreement.size <= MOST_IN_MATRIX ? rowsOf(agreement) : null,
    score: null,
    warnings: [...data.warnings, ...consensusWarnings(data, method, analysis)],
    seconds: { total: 0 },
  };
  addScore(result, truth);
  result.seconds.total = (performance.now() - began) / 1000;
  return result;
}

function refuseUnfit(data: Responses, { method, baseRate }: ConsensusOptions): void {
  if (data.dontKnow !== undefined) {
    throw new InputError(
      'Consensus analysis has no place for "don\'t know". Name it with --missing in place of --dont-know, or use "condorcet fit".',
    );
  }
  if (data.groups) {
    throw new InputError(
      'Consensus analysis is of one group. Take one at a time with --where in place of --group, or use "condorcet fit".',
    );
  }
  const forYesNo = method === 'covariance' ? '--method covariance' : baseRate && '--base-rate';
  if (data.multipleChoice && forYesNo)
    throw new InputError(`${forYesNo} is for yes/no responses, not multiple choice. Drop it.`);
}

/** Where the weights decide nothing, as when none is above 0, the majority does. */
function settleTie(item: ConsensusItem): ConsensusItem {
  const { answer, majority, probabilities } = item;
  const isTie = majority !== null && probabilities[majority] === probabilities[answer];
  return isTie ? { ...item, answer: majority } : item;
}

function rowsOf({ size, values }: PairMatrix): ConsensusResult['agreement'] {
  return Array.from({ length: size }, (_, row) =>
    Array.from(values.subarray(row * size, (row + 1) * size), figure),
  );
}
