/** The calibration of examples/guessing.mjs. Its data are drawn in plain arithmetic, which shares nothing with it. */
import { numberedQuestionnaire } from '../../src/data/questionnaire.js';
import { createResponses, type Responses } from '../../src/data/responses.js';
import { chooseDefinition } from '../../src/definitions/registry.js';
import type { Engine } from '../../src/engines/engine.js';
import { drawBetaLogit, drawNormal, randomStream, type Random } from '../../src/math/random.js';
import { sigmoid } from '../../src/math/special.js';
import { gatherScalar } from '../../src/models/draws.js';
import { variableNamed, type Model } from '../../src/models/model.js';
import { assetPath } from '../../src/platform/assets.js';
import { sampleOn } from '../support/sample-on.js';
import { Ranks, type Finding } from './findings.js';
import { sum } from './uniformity.js';

export const VARIABLES = ['spread', 'ability', 'guessing', 'difficulty'] as const;

type State = Record<(typeof VARIABLES)[number], number[]>;

/** Each chain gives one draw: its last. */
const RUN = { chains: 8, superchainSize: 4, warmup: 80, draws: 1, thin: 40 };
const [RESPONDENTS, ITEMS] = [8, 6];

function chanceAt({ ability, guessing, difficulty }: State, row: number, column: number): number {
  return guessing[row] + (1 - guessing[row]) * sigmoid(ability[row] - difficulty[column]);
}

/** @param shapes Of the guessing rates' Beta distribution. */
export function drawStudy(
  random: Random,
  respondents: number,
  items: number,
  shapes: readonly [number, number] = [2, 8],
): { truth: State; data: Responses; logLikelihoodAt: (state: State) => number } {
  const spread = 2 * Math.abs(drawNormal(random));
  const truth = {
    spread: [spread],
    ability: Array.from({ length: respondents }, () => spread * drawNormal(random)),
    guessing: Array.from({ length: respondents }, () => sigmoid(drawBetaLogit(random, ...shapes))),
    difficulty: Array.from({ length: items }, () => 2 * drawNormal(random)),
  };
  const respondent = Array.from({ length: respondents * items }, (_, cell) =>
    Math.floor(cell / items),
  );
  const item = respondent.map((_, cell) => cell % items);
  const label = item.map((column, cell) =>
    Number(random() < chanceAt(truth, respondent[cell], column)),
  );
  return {
    truth,
    data: createResponses(numberedQuestionnaire(respondents, items), { respondent, item, label }),
    logLikelihoodAt: (state) =>
      sum(
        label.map((own, cell) =>
          Math.log(Math.abs(1 - own - chanceAt(state, respondent[cell], item[cell]))),
        ),
      ),
  };
}

export async function guessingModel(data: Responses): Promise<Model> {
  const definition = await chooseDefinition(assetPath('examples/guessing.mjs'));
  const request = { options: {}, constraints: undefined, seed: '' };
  return definition.create(data, { specification: await definition.specify(data, request) });
}

/** @param shapes Others than the model's make a study that must fail. */
export async function calibrateGuessing(
  engine: Engine,
  replicates: number,
  shapes?: readonly [number, number],
): Promise<Finding[]> {
  const [ranks, random] = [new Ranks(), randomStream('guessing', 'calibration')];
  for (let replicate = 0; replicate < replicates; replicate++) {
    const { truth, data, logLikelihoodAt } = drawStudy(random, RESPONDENTS, ITEMS, shapes);
    const model = await guessingModel(data);
    const { blocks } = await sampleOn(engine, model, { ...RUN, seed: String(replicate) });
    const states = [truth, ...Array.from({ length: RUN.chains }, () => structuredClone(truth))];
    const draws = new Float64Array(RUN.chains);
    for (const name of VARIABLES) {
      for (const unit of truth[name].keys()) {
        gatherScalar(blocks, 'reals', variableNamed(model.reals, name).offset + unit, draws);
        draws.forEach((value, chain) => (states[chain + 1][name][unit] = value));
      }
      ranks.add(
        name,
        states.map((state) => state[name][0]),
        random,
      );
      if (name !== 'spread')
        ranks.add(
          `total ${name}`,
          states.map((state) => sum(state[name])),
          random,
        );
    }
    ranks.add('log likelihood', states.map(logLikelihoodAt), random);
  }
  return ranks.findings();
}
