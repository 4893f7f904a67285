/** Turns a run of the extended model into its result. */
import { intervalOf } from '../../checks/predictive/comparison.js';
import { createResponses, listResponses, NO, type Responses } from '../../data/responses.js';
import { drawCount, gatherScalar } from '../../models/draws.js';
import type { ExtendedModel } from '../../models/extended/model.js';
import { constraintsOf, type ByUnit } from '../../models/gcm/constraints.js';
import type { UnitPrior } from '../../models/beta-prior.js';
import { variableNamed } from '../../models/model.js';
import type { Run } from '../../sampling/run.js';
import { keyProbabilities, likeliest } from '../answer-key.js';
import { centre } from '../centring.js';
import { estimatesOf } from '../estimates.js';
import {
  describeFit,
  describeItems,
  describeRespondent,
  devianceAt,
  type Findings,
} from '../findings.js';
import type { Differences, Estimate, Population } from '../result.js';
import { expectedMembers } from './largest-first.js';

/** A variable's estimates, as `[culture or label][unit]`; none if the model lacks it. */
type Rows = (name: string, priors?: (row: number) => ByUnit<UnitPrior>) => Estimate[][];

export function extendedFindings(model: ExtendedModel, run: Run): Findings {
  const { data, specification } = model;
  const { multipleChoice } = specification;
  const constraints = constraintsOf(specification);
  const rows = rowsOf(model, run);
  const probabilities = run.sample.probabilities();
  const cultures = [...Array(specification.cultures).keys()];

  const [ability] = rows('ability', () => constraints.ability);
  const bias = rows('bias', (label) =>
    multipleChoice && label === NO ? ofNo(constraints.bias) : constraints.bias,
  );
  const guessRate = rows('guessRate').flat();
  const difficulty = rows('difficulty', () => constraints.difficulty);
  const baseRate = rows('baseRate').flat();
  const memberships = membershipsOf(model, probabilities);
  const homes = memberships.map(likeliest);
  const keys = cultures.map((culture) =>
    data.items.map((_, item) => keyProbabilities(data, (at) => probabilities[at], culture, item)),
  );

  const members = cultures.map((culture) => ability.filter((_, who) => homes[who] === culture));
  const items = cultures.map((culture) => {
    centre(members[culture], difficulty.at(culture) ?? []);
    const own = cultures.length > 1 ? responsesOf(data, (who) => homes[who] === culture) : data;
    return describeItems({ data: own, specification }, keys[culture], difficulty.at(culture) ?? []);
  });
  const devianceAtEstimate = devianceAt(
    model,
    { ability, bias: bias.flat(), guessRate, difficulty: difficulty.flat() },
    { key: keys.flat().map(likeliest), culture: homes },
  );

  const hasCultures = cultures.length > 1;
  const [shares, meanAbility] = [rows('share').flat(), rows('meanAbility').flat()];
  const sizes = expectedMembers(model, probabilities);
  return {
    items: items[0],
    respondents: ability.map((own, respondent) => {
      const biases = bias.map((row) => row[respondent]);
      return {
        ...describeRespondent(data, respondent, own, ofYes(model, biases)),
        biasByLabel: byLabel(model, biases),
        guessRate: guessRate.at(respondent) ?? null,
        culture: hasCultures ? homes[respondent] + 1 : null,
        cultureProbabilities: hasCultures ? memberships[respondent] : null,
      };
    }),
    baseRate: ofYes(model, baseRate),
    baseRateByLabel: byLabel(model, baseRate),
    cultures: hasCultures
      ? cultures.map((culture) => ({
          group: data.groups?.names[culture] ?? null,
          share: sizes[culture] / ability.length,
          shareEstimate: shares.at(culture) ?? null,
          respondents: members[culture].length,
          meanAbility: meanAbility[culture],
          items: items[culture],
        }))
      : null,
    differences: hasCultures ? describeDifferences(model, run, probabilities) : null,
    population: specification.hierarchical ? describePopulation(model, rows) : null,
    fit: describeFit(devianceAtEstimate, rows('deviance')[0][0].mean),
  };
}

/** As if nobody else had answered. */
function responsesOf(data: Responses, isMember: (respondent: number) => boolean): Responses {
  const all = listResponses(data.byItem);
  const kept = (values: ArrayLike<number>): Uint32Array =>
    Uint32Array.from(values).filter((_, index) => isMember(all.respondent[index]));
  const list = { respondent: kept(all.respondent), item: kept(all.item), label: kept(all.label) };
  return { ...data, ...createResponses(data, list) };
}

function rowsOf(model: ExtendedModel, { assessment }: Run): Rows {
  return (name, priorsOf) => {
    const { over, offset, size } = variableNamed(model.reals, name);
    const length = over === null ? 1 : model.data[over].length;
    return Array.from({ length: size / length }, (_, row) =>
      estimatesOf(
        { offset: offset + row * length, size: length },
        assessment.summaries,
        priorsOf?.(row),
      ),
    );
  };
}

/** A bias is fixed as the chance of Yes. */
function ofNo(priors: ByUnit<UnitPrior>): ByUnit<UnitPrior> {
  return Object.fromEntries(
    Object.entries(priors).map(([unit, prior]) => [
      unit,
      typeof prior === 'number' ? 1 - prior : prior,
    ]),
  );
}

function ofYes({ specification }: ExtendedModel, estimates: readonly Estimate[]): Estimate | null {
  return specification.multipleChoice ? null : (estimates.at(0) ?? null);
}

function byLabel(
  { specification, data }: ExtendedModel,
  estimates: readonly Estimate[],
): Record<string, Estimate> | null {
  if (!specification.multipleChoice || estimates.length === 0) return null;
  return Object.fromEntries(data.labels.map((name, label) => [name, estimates[label]]));
}

/** `[respondent][culture]` */
function membershipsOf(model: ExtendedModel, probabilities: Float64Array): number[][] {
  const { offset, size } = variableNamed(model.probabilities, 'culture');
  return Array.from(model.homes, (home, respondent) =>
    Array.from({ length: model.specification.cultures }, (_, culture) =>
      size === 0
        ? Number(culture === home)
        : probabilities[offset + culture * model.homes.length + respondent],
    ),
  );
}

function describeDifferences(
  model: ExtendedModel,
  { sample, assessment }: Run,
  probabilities: Float64Array,
): Differences {
  const keysDiffer = variableNamed(model.probabilities, 'keysDiffer').offset;
  const { offset, size } = variableNamed(model.reals, 'meanAbility');
  const means = assessment.summaries.mean.subarray(offset, offset + size);
  const draws = Array.from(means, (_, culture) => {
    const values = new Float64Array(sample.chains * drawCount(sample.blocks));
    gatherScalar(sample.blocks, 'reals', offset + culture, values);
    return values;
  });
  const meanAbility: Differences['meanAbility'] = [];
  for (let first = 0; first < size; first++) {
    for (let second = first + 1; second < size; second++) {
      const { lower, upper } = intervalOf(draws[first].map((own, at) => own - draws[second][at]));
      const mean = means[first] - means[second];
      meanAbility.push({ first: first + 1, second: second + 1, mean, lower, upper });
    }
  }
  return {
    items: model.data.items.map((id, item) => ({
      id,
      probability: probabilities[keysDiffer + item],
    })),
    meanAbility,
  };
}

function describePopulation(model: ExtendedModel, rows: Rows): Population {
  const single = (name: string): Estimate | null => rows(name).flat().at(0) ?? null;
  const biasLocation = rows('biasLocation').flat();
  return {
    abilityLocation: rows('abilityLocation').flat(),
    abilityScale: rows('abilityScale')[0][0],
    biasLocation: ofYes(model, biasLocation),
    biasLocationByLabel: byLabel(model, biasLocation),
    biasScale: single('biasScale'),
    guessRateLocation: single('guessRateLocation'),
    guessRateScale: single('guessRateScale'),
    difficultyScale: single('difficultyScale'),
  };
}
