/** Whether a base rate could run away, by the responses alone. docs/guide/confidence.md has the rules. */
import { partOf } from '../../data/part.js';
import { forEachInLine, labelCount, levelsOf, type Responses } from '../../data/responses.js';
import { imbalanceOf } from '../../estimators/constant-key.js';
import { HARD_ITEMS, PLAIN, Tree } from '../../estimators/families/tree.js';
import { correlationOf, Residuals, zOf } from '../../estimators/screen/agreement.js';
import { dot, likeliest, sumOf } from '../../math/vectors.js';
import { responsesOfKind } from '../../model/kinds.js';

/** A large table is judged by so many of its responses. */
const ENOUGH = 2 ** 17;

/** The priors' pull grows with the respondents, and fewer than this cannot show a shared lean. */
const FEWEST_RESPONDENTS = 5;
/** Responses need no trial if they are this correlated: as they are, or where they are also this even. */
const SAFE = { correlation: 0.3, ifEven: 0.15, imbalance: 0.2 };

/** A respondent with this many responses has a quarter of the weight of one with very many. */
const FEW_RESPONSES = 16;
/** Among fewer, the respondents all have the same luck of the key, and a z says too much. */
const MANY_ITEMS = 500;
/** Each is a z. */
const SIGNS = { shown: 2, hint: 1 };

/** Kass and Raftery's odds for "strong". */
const STRONG = Math.log(20);

/**
 * A trial that learns the priors takes biases and difficulties for granted, and without them would mistake a rare answer.
 * So the risk is `slight` where the responses show neither, or point to knowledge, and `some` where they do not clearly show biases.
 */
export type Risk = 'none' | 'slight' | 'some' | 'full';

/** It spares most fits the trial. */
export function riskOf(data: Responses): Risk {
  const { respondents, labels, byRespondent, count } = data;
  if (respondents.length < FEWEST_RESPONDENTS || count === 0) return 'none';
  const votes = labels.map((_, label) => responsesOfKind(byRespondent, label));
  const isEven = imbalanceOf(votes) < SAFE.imbalance;
  if (!(correlationOf(data) < (isEven ? SAFE.ifEven : SAFE.correlation))) return 'none';
  return isEven ? 'full' : riskOfLean(partOf(data, ENOUGH).data, likeliest(votes));
}

/** One respondent's responses: by how much each favours the usual label, and agrees with the others' about it. */
interface Row {
  readonly favours: number[];
  readonly agreements: number[];
}

/**
 * Respondents without a bias favour the usual label only as far as they know it, and so in proportion to their agreement
 * with the others. In units of their means, agreement then has a slope of 1 on favour. Under a lean it has about 0.
 */
function riskOfLean(data: Responses, usual: number): Risk {
  const screen = new Residuals(data);
  const moments = screen.moments();
  if (zOf(moments) < SIGNS.shown) return 'some';
  const rows = rowsOf(data, usual).filter(({ favours }) => favours.length > 1);
  const weights = Float64Array.from(rows, ({ favours }) => (favours.length + FEW_RESPONSES) ** -2);
  const [favours, agreements] = (['favours', 'agreements'] as const).map((name) => {
    const sums = Float64Array.from(rows, (row) => row[name].length * sumOf(row[name]));
    const counts = Float64Array.from(rows, (row) => row[name].length ** 2);
    const centre = dot(weights, sums) / dot(weights, counts);
    return rows.map((row) => Float64Array.from(row[name], (value) => value / centre - 1));
  });
  // Only different responses are paired, since the two figures of one share their noise.
  const zAgainst = (slope: number): number => {
    const scores = weights.map((weight, row) => {
      const own = favours[row];
      const residuals = agreements[row].map((value, at) => value - slope * own[at]);
      return weight * (sumOf(own) * sumOf(residuals) - dot(own, residuals));
    });
    return sumOf(scores) / Math.sqrt(dot(scores, scores));
  };
  const knowledge = zAgainst(0);
  if (knowledge > SIGNS.shown && zAgainst(2 / 3) > 0) return 'none';
  if (knowledge > 0 && data.items.length >= MANY_ITEMS) return 'slight';
  const bias = zAgainst(1 / 2) > 0 ? 0 : -zAgainst(1);
  if (!(bias < SIGNS.hint)) return bias < SIGNS.shown ? 'some' : 'full';
  const [equal, unequal] = [PLAIN, HARD_ITEMS].map((habit) => new Tree(screen, [], habit));
  return unequal.logLikelihood - equal.logLikelihood > STRONG ? 'some' : 'slight';
}

function rowsOf(data: Responses, usual: number): Row[] {
  const { respondents, items, labels, byRespondent } = data;
  const forEachAnswer = (visit: (row: number, item: number, isUsual: number) => void): void => {
    for (const row of respondents.keys())
      forEachInLine(byRespondent, row, (item, label) => {
        if (label < labels.length) visit(row, item, Number(label === usual));
      });
  };
  const rates = respondents.map((_, row) => {
    const counts = labels.map((_label, label) => labelCount(byRespondent, row, label));
    return counts[usual] / sumOf(counts);
  });
  const [residuals, answers] = [0, 1].map(() => new Float64Array(items.length));
  forEachAnswer((row, item, isUsual) => {
    residuals[item] += isUsual - rates[row];
    answers[item]++;
  });
  const byChance = items.map((_, item) => {
    const offered = levelsOf(data, item);
    return Number(offered.includes(usual)) / offered.length;
  });
  const rows = respondents.map((): Row => ({ favours: [], agreements: [] }));
  forEachAnswer((row, item, isUsual) => {
    if (answers[item] === 1) return;
    const own = isUsual - rates[row];
    rows[row].favours.push(isUsual - byChance[item]);
    rows[row].agreements.push((own * (residuals[item] - own)) / (answers[item] - 1));
  });
  return rows;
}
