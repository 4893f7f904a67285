/**
 * The observed information of the logits, item by item (Louis 1982): the mean information of the
 * complete data, less the covariance of its score. Both are over an item's cases: each key, at each
 * node of its difficulty.
 */
import { forEachInLine, lineLength, NO, YES } from '../../data/responses.js';
import { normalize, sigmoid, softplus } from '../../math/special.js';
import { isIntegrated } from '../climbing/integration.js';
import { freePriors, offsetsOf, type Problem } from '../climbing/problem.js';

/** Takes entries by parameter number. */
export interface InformationSink {
  /** Otherwise, the only pairs given are of a respondent's own ability and bias. */
  readonly wantsEveryPair: boolean;
  addOwn(parameter: number, value: number): void;
  /** To both sides of the diagonal. */
  addPair(first: number, second: number, value: number): void;
}

export function gatherInformation(
  problem: Problem,
  logits: Float64Array,
  sink: InformationSink,
): void {
  freePriors(problem).forEach(({ alpha, beta }, index) => {
    const parameter = problem.free[index];
    sink.addOwn(parameter, (alpha + beta) * spread(sigmoid(logits[parameter])));
  });
  const items = new ItemInformation(problem, logits, sink);
  for (let item = 0; item < problem.items; item++) items.add(item);
}

/** How many cases an item has. */
export function casesOf({ nodeRanges }: Problem, item: number): number {
  return 2 * Math.max(1, nodeRanges[2 * item + 1]);
}

function spread(probability: number): number {
  return probability * (1 - probability);
}

// An item's scores come in rows: these two, and then each response's ability and bias.
const DIFFICULTY_ROW = 0;
const BASE_RATE_ROW = 1;

class ItemInformation {
  private readonly offsets: ReturnType<typeof offsetsOf>;
  private readonly odds: Float64Array;
  // Of the item in hand. Case 2j + z is node j with key z.
  private hardness: number[] = [];
  private weights: number[] = [];
  private parameters: number[] = [];
  /** `[row][case]` */
  private scores = new Float64Array(0);

  constructor(
    private readonly problem: Problem,
    private readonly logits: Float64Array,
    private readonly sink: InformationSink,
  ) {
    this.offsets = offsetsOf(problem);
    this.odds = logits.map(Math.exp);
  }

  add(item: number): void {
    const { byItem, keyPriors } = this.problem;
    const { difficulty, baseRate } = this.offsets;
    this.weighCases(item);
    const cases = this.weights.length;
    const size = cases * (2 + 2 * lineLength(byItem, item));
    if (this.scores.length < size) this.scores = new Float64Array(2 * size);
    this.scores.fill(0, 0, 2 * cases);
    this.parameters = [difficulty + item, baseRate];

    const followsRate = keyPriors[3 * item + 2];
    this.sink.addOwn(baseRate, followsRate * spread(sigmoid(this.logits[baseRate])));
    for (let slot = YES; slot < cases; slot += 2)
      this.scores[BASE_RATE_ROW * cases + slot] = followsRate;
    forEachInLine(byItem, item, (respondent, label) => {
      this.addResponse(respondent, label);
    });
    this.subtractCovariance();
  }

  /** The chance that a respondent guesses `label`. */
  private guessOf(respondent: number, label: number): number {
    const odds = this.odds[this.offsets.bias + respondent];
    return (label === YES ? odds : 1) / (1 + odds);
  }

  private weighCases(item: number): void {
    const { byItem, keyPriors, nodes, nodeRanges } = this.problem;
    const first = 2 * nodeRanges[2 * item];
    const rule = isIntegrated(this.problem, item)
      ? nodes.subarray(first, first + casesOf(this.problem, item))
      : [this.odds[this.offsets.difficulty + item], 1];
    const rate = this.logits[this.offsets.baseRate];
    const logPriors = [rate, -rate].map(
      (against, key) => keyPriors[3 * item + key] - keyPriors[3 * item + 2] * softplus(against),
    );

    const logWeights: number[] = [];
    this.hardness = [];
    for (let slot = 0; slot < rule.length; slot += 2) {
      const hardness = rule[slot];
      const logs = [
        Math.log(rule[slot + 1]) + logPriors[NO],
        Math.log(rule[slot + 1]) + logPriors[YES],
      ];
      const products = [1, 1];
      forEachInLine(byItem, item, (respondent, label) => {
        const ability = this.odds[respondent];
        const guessed = (hardness * this.guessOf(respondent, label)) / (ability + hardness);
        products[label] *= guessed + ability / (ability + hardness);
        products[1 - label] *= guessed;
        if (products[1 - label] > 1e-150 && products[label] > 1e-150) return;
        products.forEach((product, key) => (logs[key] += Math.log(product)));
        products.fill(1);
      });
      this.hardness.push(hardness);
      logWeights.push(logs[NO] + Math.log(products[NO]), logs[YES] + Math.log(products[YES]));
    }
    this.weights = normalize(logWeights).weights;
  }

  /** Notes its scores, and adds its mean complete information. A difficulty acts as minus an ability. */
  private addResponse(respondent: number, label: number): void {
    const { weights, scores, parameters, sink } = this;
    const cases = weights.length;
    const [difficulty, bias] = [parameters[DIFFICULTY_ROW], this.offsets.bias + respondent];
    const row = parameters.push(respondent, bias) - 2;
    const [ability, guess] = [this.odds[respondent], this.guessOf(respondent, label)];
    const surprise = label === YES ? 1 - guess : guess - 1;

    let [ofAbility, ofBias, ofBoth] = [0, 0, 0];
    for (let slot = 0; slot < cases; slot++) {
      const hardness = this.hardness[slot >> 1];
      const wouldKnow = ability / (ability + hardness);
      const knew = (slot & 1) === label ? ability / (ability + hardness * guess) : 0;
      scores[row * cases + slot] = knew - wouldKnow;
      scores[(row + 1) * cases + slot] = (1 - knew) * surprise;
      scores[DIFFICULTY_ROW * cases + slot] -= knew - wouldKnow;
      ofAbility += weights[slot] * (spread(wouldKnow) - spread(knew));
      ofBias += weights[slot] * ((1 - knew) * spread(guess) - spread(knew) * surprise * surprise);
      ofBoth += weights[slot] * spread(knew) * surprise;
    }
    sink.addOwn(respondent, ofAbility);
    sink.addOwn(difficulty, ofAbility);
    sink.addOwn(bias, ofBias);
    sink.addPair(respondent, bias, ofBoth);
    if (!sink.wantsEveryPair) return;
    sink.addPair(respondent, difficulty, -ofAbility);
    sink.addPair(bias, difficulty, -ofBoth);
  }

  private subtractCovariance(): void {
    const { weights, scores, parameters, sink } = this;
    const cases = weights.length;
    const covariance = (first: number, second: number): number => {
      let sum = 0;
      for (let slot = 0; slot < cases; slot++)
        sum += weights[slot] * scores[first * cases + slot] * scores[second * cases + slot];
      return sum;
    };
    parameters.forEach((parameter, row) => {
      let mean = 0;
      for (let slot = 0; slot < cases; slot++) mean += weights[slot] * scores[row * cases + slot];
      for (let slot = 0; slot < cases; slot++) scores[row * cases + slot] -= mean;

      sink.addOwn(parameter, -covariance(row, row));
      const isBias = row > BASE_RATE_ROW && row % 2 === 1;
      for (let other = sink.wantsEveryPair ? 0 : row - Number(isBias); other < row; other++)
        sink.addPair(parameters[other], parameter, -covariance(other, row));
    });
  }
}
