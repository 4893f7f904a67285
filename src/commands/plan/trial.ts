/** Simulates one study, fits it briefly, and says how much of the truth it found. */
import { openEngine } from '../../engines/registry.js';
import { keyProbabilities } from '../../findings/answer-key.js';
import { likeliest, mean } from '../../math/vectors.js';
import type { Model } from '../../models/model.js';
import { Threads } from '../../platform/threads.js';
import { createJob } from '../../sampling/job.js';
import type { Sample } from '../../sampling/sample.js';
import { Sampler } from '../../sampling/sampler.js';
import { warmupWindows } from '../../sampling/schedule.js';
import { drawsOf } from '../../sampling/short-run.js';
import type { Goal } from '../../findings/plan.js';
import { simulateStudy, type Scenario, type Size } from './scenario.js';

/** One vector of chains. Its Monte Carlo error is far under the spread among studies. */
const LAYOUT = { chains: 4, superchainSize: 4 };
const RUN = { warmup: 80, draws: 60, thin: 3, room: Infinity };

export interface Outcome {
  readonly settled: number;
  readonly accuracy: number | null;
  readonly errors: Readonly<Record<string, number>>;
}

export class Trials {
  constructor(private readonly setup: { readonly scenario: Scenario; readonly goal: Goal }) {}

  async run(size: Size, seed: string): Promise<Outcome> {
    const { of, confidence, margin } = this.setup.goal;
    const { definition, specification, data, truth } = await simulateStudy(
      this.setup.scenario,
      size,
      seed,
    );
    const model = definition.create(data, { specification });
    const sample = await sampleBriefly(model, seed);

    const scalars = model.reals.filter(
      ({ name, over, size }) => over && size === data[over].length && truth[name],
    );
    const draws = new Map(scalars.map(({ name }) => [name, drawsOf(model, sample.blocks, name)]));
    const truths = new Map(scalars.map(({ name }) => [name, Float64Array.from(truth[name] ?? [])]));
    if (data.ranked) centre(draws.get(of) ?? [], truths.get(of) ?? new Float64Array());
    const errorsOf = (name: string): number[] =>
      draws
        .get(name)
        ?.map((own, unit) => Math.abs(mean(own) - (truths.get(name)?.[unit] ?? NaN))) ?? [];
    const errors = Object.fromEntries(scalars.map(({ name }) => [name, mean(errorsOf(name))]));
    if (margin !== null) {
      const areNear = draws.get(of)?.map((own) => {
        const estimate = mean(own);
        return Number(
          mean(own.map((draw) => Number(Math.abs(draw - estimate) <= margin))) >= confidence,
        );
      });
      return { settled: mean(areNear ?? []), accuracy: null, errors };
    }

    const probabilities = sample.probabilities();
    const answers = data.items.map((_, item) => {
      const chances = keyProbabilities(data, (at) => probabilities[at], 0, item);
      const key = truth.key?.[item] ?? NaN;
      return { isRight: likeliest(chances) === key, isSure: chances[key] >= confidence };
    });
    return {
      settled: mean(answers.map(({ isRight, isSure }) => Number(isRight && isSure))),
      accuracy: mean(answers.map(({ isRight }) => Number(isRight))),
      errors,
    };
  }
}

/** Rankings show only the differences between items, so each draw, and the truth, is taken about its mean. */
function centre(draws: readonly Float64Array[], truth: Float64Array): void {
  const levels = draws[0].map((_, at) => mean(draws.map((own) => own[at])));
  for (const own of draws) own.set(own.map((draw, at) => draw - levels[at]));
  const level = mean(truth);
  truth.set(truth.map((value) => value - level));
}

async function sampleBriefly(model: Model, seed: string): Promise<Sample> {
  const engine = await openEngine('simd', { threads: new Threads(1) });
  const chains = await engine.start(createJob(model, seed, LAYOUT));
  try {
    const sampler = await Sampler.create(model, chains, LAYOUT);
    for (const window of warmupWindows(RUN.warmup)) await sampler.warmUp(window);
    const sample = sampler.createSample(RUN);
    await sampler.draw(sample, RUN.draws);
    return sample;
  } finally {
    await chains.close();
    await engine.close();
  }
}
