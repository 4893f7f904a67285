/** Kinds of data that the verdict must tell apart, drawn with none of the product's models. */
import { drawList, numberedQuestionnaire } from '../../src/data/questionnaire.js';
import { createResponses, type Responses } from '../../src/data/responses.js';
import * as draw from '../../src/math/random.js';
import type { Random } from '../../src/math/random.js';
import { sigmoid } from '../../src/math/special.js';

type Size = readonly [respondents: number, items: number, density?: number];
type Respond = (respondent: number, item: number) => number;

const PANELS: Size[] = [[8, 30], [10, 20], [20, 20], [20, 60], [40, 40], [100, 30], [200, 50], [60, 500, 0.08]]; // prettier-ignore
const CLASSES: Size[] = [[30, 20], [50, 15], [60, 40], [100, 10], [200, 20], [500, 30], [1000, 8], [300, 60, 0.4]]; // prettier-ignore

const oneOf = <Value>(random: Random, values: readonly Value[]): Value =>
  values[Math.floor(random() * values.length)];
const between = (random: Random, least: number, most: number): number =>
  least + random() * (most - least);
const times = <Value>(length: number, make: () => Value): Value[] => Array.from({ length }, make);
const odds = (random: Random, alpha: number, beta: number): number =>
  Math.exp(draw.drawBetaLogit(random, alpha, beta));

function responses(random: Random, size: Size, labels: number, respond: Respond): Responses {
  const [respondents, items, density = 1] = size;
  // Beyond three, in no order, so that their names give nothing away.
  const places = [...times(labels, random).entries()].sort((a, b) => a[1] - b[1]);
  const design = {
    respondents,
    items,
    respond: (who: number, item: number) =>
      labels > 3 ? places[respond(who, item)][0] : respond(who, item),
  };
  const names = {
    ...numberedQuestionnaire(respondents, items),
    labels: [...places.keys()].map(String),
  };
  const data = createResponses(names, drawList(design, density, random));
  return { ...data, multipleChoice: labels > 2 };
}

interface Consensus {
  readonly labels?: number;
  readonly ability?: readonly [number, number];
  /** The shapes of each respondent's Dirichlet. */
  readonly bias?: readonly number[];
  readonly isBaseRateDrawn?: boolean;
  readonly cultures?: number;
  /** The share of guesses that fall on the key's twin, or on the key. */
  readonly confusion?: number;
}

/** `gcm3`, or one of the models that fix its biases or difficulties. */
function consensus(random: Random, options: Consensus): Responses {
  const { labels = 2, ability = [1, 1], cultures = 1, confusion = 0 } = options;
  const size = oneOf(random, PANELS);
  const even = times(labels, () => 1);
  const [freeBias, freeDifficulty] = times(2, () => random() < 0.7);
  const baseRate = options.isBaseRateDrawn ? draw.drawDirichlet(random, even) : even;
  const keys = times(cultures, () => times(size[1], () => draw.drawCategory(random, baseRate)));
  const difficulties = times(size[1], () => (freeDifficulty ? odds(random, 1, 1) : 1));
  const abilities = times(size[0], () => odds(random, ...ability));
  const biases = times(size[0], () =>
    freeBias || options.bias ? draw.drawDirichlet(random, options.bias ?? even) : even,
  );
  const memberships = times(size[0], () => Math.floor(random() * cultures));
  return responses(random, size, labels, (who, item) => {
    const key = keys[memberships[who]][item];
    if (random() * (abilities[who] + difficulties[item]) < abilities[who]) return key;
    return random() < confusion
      ? Math.min(labels - 1, key ^ Number(random() < 0.5))
      : draw.drawCategory(random, biases[who]);
  });
}

function guessing(random: Random): Responses {
  const [size, labels] = [oneOf(random, PANELS), oneOf(random, [2, 2, 2, 4])];
  const lean = [...times(labels - 1, () => 2), oneOf(random, [2, 6, 12])];
  const biases = times(size[0], () => draw.drawDirichlet(random, lean));
  return responses(random, size, labels, (who) => draw.drawCategory(random, biases[who]));
}

/** A 2PL, on a test that may be easy or hard. One in four has a floor of lucky guesses. */
function marks(random: Random): Responses {
  const size = oneOf(random, CLASSES);
  const [level, spread] = [between(random, -1.5, 1.5), between(random, 0.5, 1.5)];
  const [slope, floor] = [between(random, 0.8, 1.6), random() < 0.25 ? 0.2 : 0];
  const abilities = times(size[0], () => draw.drawNormal(random));
  const difficulties = times(size[1], () => level + spread * draw.drawNormal(random));
  const slopes = times(size[1], () => slope * Math.exp(0.3 * draw.drawNormal(random)));
  return responses(random, size, 2, (who, item) => {
    const knowing = sigmoid(slopes[item] * (abilities[who] - difficulties[item]));
    return Number(random() < floor + (1 - floor) * knowing);
  });
}

/** The latent truth rater model (Anders & Batchelder 2015). */
function ratings(random: Random, levels: number): Responses {
  const size = oneOf(random, PANELS);
  const [noise, width] = [between(random, 0.4, 1.2), between(random, 3, 5) / levels];
  const cuts = times(levels - 1, () => between(random, -0.2, 0.2)).map(
    (shift, cut) => (cut + 1 - levels / 2 + shift) * width,
  );
  const normals = (length: number, sd: number): number[] =>
    times(length, () => sd * draw.drawNormal(random));
  const [truths, hardness] = [normals(size[1], 1), normals(size[1], 0.3)];
  const [abilities, stretches, shifts] = [0.4, 0.2, 0.3].map((sd) => normals(size[0], sd));
  return responses(random, size, levels, (who, item) => {
    const spread = noise * Math.exp(hardness[item] - abilities[who]);
    const seen = truths[item] + spread * draw.drawNormal(random);
    return cuts.filter((cut) => seen > Math.exp(stretches[who]) * cut + shifts[who]).length;
  });
}

const choices = (random: Random): number => oneOf(random, [3, 4, 5, 8]);

export const KINDS: Record<string, (random: Random) => Responses> = {
  answers: (random) => consensus(random, {}),
  'answers, any base rate': (random) => consensus(random, { isBaseRateDrawn: true }),
  'answers, all able': (random) => consensus(random, { ability: [6, 2] }),
  'answers, hard': (random) => consensus(random, { ability: [1, 4] }),
  choices: (random) => consensus(random, { labels: choices(random) }),
  'choices, any base rate': (random) =>
    consensus(random, { labels: choices(random), isBaseRateDrawn: true }),
  'choices, confused in pairs': (random) =>
    consensus(random, { labels: oneOf(random, [4, 6]), confusion: between(random, 0.5, 0.95) }),
  guessing,
  'two camps': (random) => consensus(random, { cultures: 2, ability: [3, 2] }),
  marks,
  ratings: (random) => ratings(random, oneOf(random, [4, 5, 5, 7])),
  'ratings, three levels': (random) => ratings(random, 3),
};
