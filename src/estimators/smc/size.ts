/** What a filter will cost. Each respondent means sweeps over all before, so work grows as their square. */
import { lineLength, type Responses } from '../../data/responses.js';
import { InputError } from '../../platform/errors.js';
import { machineMemory } from '../../platform/machine.js';
import { availableThreads } from '../../platform/threads.js';
import type { EstimatorSetup } from '../estimator.js';
import type { Frame } from '../particles/frame.js';
import { ISLANDS } from './islands.js';

/** Rough figures for one particle on one core. Only a refusal and the progress depend on them. */
const SECONDS_PER_RESPONSE = 2e-8;
const RESPONSES_PER_LINE = 15;
const RESPONSES_PER_STAGE = 100;
const FIXED_DIFFICULTY_SHARE = 0.3;

const HOUR = 3600;

/** Room to grow, a checkpoint, and the draws on a thread and on their way from it. */
const BYTES_PER_PARAMETER = 5 * Float32Array.BYTES_PER_ELEMENT;

/** In seconds, for one particle. */
export function workByRespondent(frame: Frame, { byRespondent }: Responses): number[] {
  const share = frame.difficultyPriors.length > 0 ? 1 : FIXED_DIFFICULTY_SHARE;
  let responses = 0;
  return Array.from({ length: byRespondent.count }, (_, respondent) => {
    const length = lineLength(byRespondent, respondent);
    responses += length;
    const sweep = responses + RESPONSES_PER_LINE * (respondent + frame.items);
    return (1 + length / RESPONSES_PER_STAGE) * sweep * share * SECONDS_PER_RESPONSE;
  });
}

/** A job of over an hour is run only under a time limit that leaves room for it. */
export function refuseHugeJob(
  frame: Frame,
  respondents: number,
  particles: number,
  work: number,
  { threads, deadline }: Pick<EstimatorSetup, 'threads' | 'deadline'>,
): void {
  refuseHugeFilter(frame, respondents, particles);
  const seconds = (work * particles) / Math.min(threads.count, availableThreads(), ISLANDS);
  const granted = deadline === Infinity ? 0 : (deadline - performance.now()) / 1000;
  if (seconds <= Math.max(HOUR, granted)) return;
  throw new InputError(
    `--method smc would take about ${(seconds / HOUR).toFixed(1)} hours on these responses with ${particles} particles. ` +
      `Use fewer --particles or --method mcmc, or allow it with a --time-limit over ${Math.ceil(seconds)}.`,
  );
}

export function refuseHugeFilter(frame: Frame, respondents: number, particles: number): void {
  const parameters = frame.difficultyPriors.length + frame.dimensions * respondents;
  const bytes = particles * parameters * BYTES_PER_PARAMETER;
  if (bytes <= machineMemory()) return;
  const gigabytes = (count: number): string => `${(count / 2 ** 30).toFixed(1)} GB`;
  throw new InputError(
    `${particles} particles would need about ${gigabytes(bytes)} of memory, and this machine has ${gigabytes(machineMemory())}. Use fewer --particles, or --method mcmc.`,
  );
}
