/**
 * Whether a learned base rate would run away. Uniform priors expect respondents who know half of the
 * answers, and lean either way. If they know little, those priors are best met by a key that is nearly
 * constant, and a shared lean is then read as knowledge. docs/guide/confidence.md has the rule.
 */
import { forEachInLine, labelCount, lineLength, type Responses } from '../data/responses.js';
import { logit } from '../math/special.js';
import { mean } from '../math/vectors.js';
import type { DrawBlock } from '../models/draws.js';
import { constraintsOf, NO_CONSTRAINTS } from '../models/gcm/constraints.js';
import { DEFAULT_PRIORS, type GcmSpecification } from '../models/gcm/specification.js';
import type { Model } from '../models/model.js';
import { warmupWindows } from '../sampling/schedule.js';
import { drawsOf, runBriefly } from '../sampling/short-run.js';

type GcmVariant = Model & { readonly specification: GcmSpecification };

/** The priors' pull grows with the respondents. Many items, or many responses to each, outweigh it. */
const AT_RISK = { fewestRespondents: 5, mostItems: 2000, mostResponses: 100_000 };
/** Responses that are this even, and this correlated, need no trial. */
const SAFE = { imbalance: 0.2, correlation: 0.15 };

/** Of a base rate. Between two labels, these are rates of 0.7 and 0.65. */
const IMBALANCE = { lopsided: 0.4, even: 0.3 };
/** A task is hard if the log odds that a typical respondent knows a typical item are under this. */
const HARD = -0.2;
/** An even key with less posterior mass than this is ruled out. */
const LEAST_MASS = 0.05;

const WARMUP = 200;

/** @param model With the default priors. */
export async function wouldRunAway(model: GcmVariant): Promise<boolean> {
  const sample = (own: Model, chains: number, sweeps: number): Promise<DrawBlock[]> => {
    const windows = [...warmupWindows(WARMUP), { sweeps, walkOnly: false, holdPopulation: false }];
    return runBriefly(own, { windows, thin: sweeps / 25, starts: [{}], chainsEach: chains });
  };
  const plain = await sample(model, 4, 100);
  if (mean(imbalances(model, plain)) < IMBALANCE.lopsided) return false;
  const [ability, difficulty] = ['ability', 'difficulty'].map((name) =>
    drawsOf(model, plain, name).map((draws) => mean(draws.map(logit))),
  );
  if (mean(ability) - (difficulty.length > 0 ? mean(difficulty) : 0) > HARD) return false;

  // Where the priors are learned too, they pull no longer, and only the responses speak.
  const free = await withLearnedPriors(model);
  const even = imbalances(free, await sample(free, 8, 400)).map((own) =>
    Number(own < IMBALANCE.even),
  );
  return mean(even) >= LEAST_MASS;
}

/** A look at the responses alone, which spares most fits the trial. */
export function isAtRisk(data: Responses): boolean {
  const { respondents, items, count } = data;
  if (respondents.length < AT_RISK.fewestRespondents) return false;
  if (items.length > AT_RISK.mostItems || count > AT_RISK.mostResponses) return false;
  const votes = data.labels.map((_, label) =>
    respondents.reduce((sum, _, own) => sum + labelCount(data.byRespondent, own, label), 0),
  );
  return imbalanceOf(votes) > SAFE.imbalance || correlationOf(data) < SAFE.correlation;
}

/** From 0, where all labels are equally common, to 1, where there is only one. */
function imbalanceOf(amounts: readonly number[]): number {
  const even = mean(amounts);
  const excess = amounts.reduce((sum, amount) => sum + Math.max(0, amount - even), 0);
  return excess / (even * (amounts.length - 1));
}

/** Of the base rate, at each draw. */
function imbalances(model: Model, blocks: readonly DrawBlock[]): Float64Array {
  const rates = drawsOf(model, blocks, 'baseRate');
  return rates[0].map((first, draw) =>
    imbalanceOf(rates.length === 1 ? [1 - first, first] : rates.map((own) => own[draw])),
  );
}

/** Between two responses to one item, once each respondent's own rates are taken off. */
function correlationOf({ labels, byItem, byRespondent }: Responses): number {
  let [products, squares] = [0, 0];
  for (let item = 0; item < byItem.count; item++) {
    for (const label of labels.keys()) {
      let [sum, own] = [0, 0];
      forEachInLine(byItem, item, (respondent, given) => {
        const rate =
          labelCount(byRespondent, respondent, label) / lineLength(byRespondent, respondent);
        const residual = Number(given === label) - rate;
        sum += residual;
        own += residual * residual;
      });
      products += sum * sum - own;
      squares += (lineLength(byItem, item) - 1) * own;
    }
  }
  return squares > 0 ? products / squares : 0;
}

async function withLearnedPriors({ data, specification }: GcmVariant): Promise<Model> {
  const { createExtendedModel } = await import('../models/extended/model.js');
  const { known, keyPriors } = constraintsOf(specification);
  return createExtendedModel(data, {
    cultures: 1,
    multipleChoice: false,
    ...specification,
    priors: DEFAULT_PRIORS,
    constraints: { ...NO_CONSTRAINTS, known, keyPriors },
    hierarchical: true,
  });
}
