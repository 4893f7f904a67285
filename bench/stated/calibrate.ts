/** Simulation-based calibration of any case, as in ../calibration/calibrate.ts. */
import { valuesInDraw } from '../../src/checks/subsample.js';
import { listResponses, type Responses } from '../../src/data/responses.js';
import type { Engine } from '../../src/engines/engine.js';
import { randomStream } from '../../src/math/random.js';
import type { DrawBlock } from '../../src/models/draws.js';
import { createModel, type Model } from '../../src/models/model.js';
import type { Design } from '../calibration/calibrate.js';
import { Ranks, type Finding } from '../calibration/findings.js';
import { sampleOn } from '../support/sample-on.js';
import { drawResponses, sumOf, times, type Case, type State } from './case.js';

/** Small, so that priors matter and chains soon forget their starts. */
const RESPONDENTS = 10;
const DENSITY = 0.85;

/** @param sampled The model that is fitted. Any but the case's own makes the sampler wrong. */
export async function calibrate(
  engine: Engine,
  own: Case,
  { replicates, sweeps, ...run }: Design,
  sampled = own,
): Promise<Finding[]> {
  const [ranks, questionnaire] = [new Ranks(), own.questionnaire(RESPONDENTS)];
  for (let replicate = 0; replicate < replicates; replicate++) {
    const seed = `${engine.name} ${replicate}`;
    const random = randomStream(seed, 'calibration');
    const truth = own.drawState(questionnaire, random);
    const data = drawResponses(own, questionnaire, truth, DENSITY, random);
    const model = modelOf(sampled, data);
    const { blocks } = await sampleOn(engine, model, { ...run, seed, draws: 1, thin: sweeps });

    const states = [truth, ...statesOf(model, blocks)];
    // The scalars of one data set are not independent, so each variable gives one, in turn.
    for (const name of own.ranked ?? Object.keys(truth))
      ranks.add(
        name,
        states.map((state) => state[name][replicate % truth[name].length]),
        random,
      );
    ranks.add(
      'log likelihood',
      states.map((state) => logLikelihood(own, state, data)),
      random,
    );
  }
  return ranks.findings();
}

export function modelOf(own: Case, data: Responses): Model {
  return createModel('case', data, 'adaptive', (model) => {
    own.state(model);
  });
}

export function logLikelihood(own: Case, state: State, data: Responses): number {
  const { respondent, item, label } = listResponses(data.byItem);
  return sumOf(
    times(data.count, (at) => own.logChance(state, respondent[at], item[at], label[at])),
  );
}

/** Each chain's one draw. */
export function statesOf(model: Model, blocks: readonly DrawBlock[]): State[] {
  return times(
    blocks[0].chains,
    (chain) => valuesInDraw(model, blocks, { chain, draw: 0 }) as State,
  );
}
