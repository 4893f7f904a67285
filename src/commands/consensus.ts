import type { ReadOptions } from '../data/options.js';
import type { Responses } from '../data/responses.js';
import {
  AGREEMENT_METHODS,
  usualMethod,
  type AgreementMethod,
} from '../estimators/classical/agreement.js';
import { createPace } from '../estimators/classical/pace.js';
import { describeConsensus } from '../findings/consensus/findings.js';
import {
  isInformal,
  type AnyConsensus,
  type ConsensusResult,
  type InformalResult,
} from '../findings/consensus/result.js';
import { addScore } from '../findings/scoring.js';
import { loadResponses, READ_OPTION_NAMES, type ResponseSource } from '../options/load.js';
import { PROBABILITY } from '../options/model.js';
import { checkAllOptions } from '../options/rules.js';
import { checkSaveOptions, parseOutput, SAVE_RULES, type RunOutput } from '../options/save.js';
import { loadTruth, SCORING_RULES, type ScoringOptions } from '../options/truth.js';
import { InputError } from '../platform/errors.js';
import { FUNCTION, oneOf, SIGNAL } from '../platform/option-rules.js';

export interface ConsensusOptions
  extends Omit<ReadOptions, 'group' | 'covariates'>, ScoringOptions {
  /** How agreement is measured. Default: `covariance`, `matches` for multiple choice, and `correlation` for what is in order. */
  readonly method?: AgreementMethod;
  /** The share of items whose answer is Yes. Default: 0.5. */
  readonly baseRate?: number;
  /** A folder for the result, its tables and its report. */
  readonly out?: string;
  readonly force?: boolean;
  readonly onProgress?: (progress: { phase: 'reading' | 'estimating'; fraction: number }) => void;
}

const RULES = {
  method: oneOf(AGREEMENT_METHODS),
  baseRate: PROBABILITY,
  ...SCORING_RULES,
  out: SAVE_RULES.out,
  force: SAVE_RULES.force,
  signal: SIGNAL,
  onProgress: FUNCTION,
};

type InOrder =
  { ordinal: true | readonly unknown[] } | { continuous: true } | { ranked: true | string };

/**
 * Classical consensus analysis: factors the respondents' agreement, and weights the key by the
 * competences that it gives.
 *
 * @throws InputError for bad responses or options, or under 3 or over 5,000 respondents.
 */
export function consensus(
  source: ResponseSource,
  options: ConsensusOptions & InOrder,
): Promise<InformalResult>;
export function consensus(
  source: ResponseSource,
  options?: ConsensusOptions,
): Promise<ConsensusResult>;
export async function consensus(
  source: ResponseSource,
  options: ConsensusOptions = {},
): Promise<AnyConsensus> {
  const began = performance.now();
  checkAllOptions(options, RULES, READ_OPTION_NAMES);
  checkSaveOptions(options);
  const { signal, onProgress, out, baseRate = 0.5 } = options;
  const save = out === undefined ? null : await claim(parseOutput(out, source, options));

  onProgress?.({ phase: 'reading', fraction: 0 });
  const data = await loadResponses(source, options);
  refuseUnfit(data, options);
  const { method = usualMethod(data) } = options;
  const truth = await loadTruth(data, options);

  const { analyseAgreement } = await import('../estimators/classical/analyse.js');
  const pace = createPace(signal, (fraction) => onProgress?.({ phase: 'estimating', fraction }));
  const analysis = await analyseAgreement(data, method, baseRate, pace);
  const result = describeConsensus(data, method, baseRate, analysis);
  if (!isInformal(result)) addScore(result, truth);
  result.seconds.total = (performance.now() - began) / 1000;
  await save?.(result);
  return result;
}

async function claim(output: RunOutput): Promise<(result: AnyConsensus) => Promise<void>> {
  return (await import('./steps/consensus-folder.js')).claimConsensus(output);
}

function refuseUnfit(data: Responses, { method, baseRate, truth }: ConsensusOptions): void {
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
  if (data.covariates)
    throw new InputError(
      'Consensus analysis takes no --covariates. Use --keep, or "condorcet fit".',
    );
  const isInOrder = usualMethod(data) === 'correlation';
  if (method && isInOrder !== (method === 'correlation'))
    throw new InputError(
      `--method ${method} is ${isInOrder ? 'not ' : ''}for ratings, numbers and rankings. Drop it.`,
    );
  const forYesNo = method === 'covariance' ? '--method covariance' : baseRate && '--base-rate';
  if ((isInOrder || data.multipleChoice) && forYesNo)
    throw new InputError(
      `${forYesNo} is for yes/no responses, not ${isInOrder ? 'those in order' : 'multiple choice'}. Drop it.`,
    );
  if (isInOrder && truth !== undefined)
    throw new InputError('Here --truth scores only labels. Drop it, or use "condorcet fit".');
}
