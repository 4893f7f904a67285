/** Latent classes beside poLCA, on five seeds; and the shape of the grade of membership profiles beside sirt. */
import { fit, type ClassResult } from '../../src/index.js';
import { mean } from '../../src/math/vectors.js';
import { flat, gap, likelihoodGap, TOLERANCES, type Case, type Expected } from './case.js';

const SEEDS = [1, 2, 3, 4, 5];

/** The peer's models are not the Dirichlet one, so the profiles need only be this near on average. */
const SHAPE = 0.1;

function gapsOf(
  result: ClassResult,
  expected: Expected,
  isIdentified: boolean,
): Record<string, number> {
  const { classes, items, respondents, identified, trust } = result;
  const likelihood = likelihoodGap(result.fit, expected);
  const isSaid = !trust.usable && classes.every(({ share }) => share === null);
  if (!isIdentified) return { likelihood, identified: !identified && isSaid ? 0 : NaN };
  const ours = {
    shares: classes.map(({ share }) => share?.mean ?? NaN),
    probabilities: items.map(({ profile }) =>
      profile.map((own) => Object.values(own).map((chance) => chance.mean)),
    ),
    posterior: respondents.map(({ classProbabilities }) => classProbabilities ?? []),
  };
  const gaps = Object.entries(ours).map(
    ([name, own]) => [name, gap(own, expected[name], TOLERANCES.parameter)] as const,
  );
  return { likelihood, ...Object.fromEntries(gaps) };
}

const latentClass = (set: string, classes: number): Case => ({
  set,
  fit: `latentClass${classes}`,
  async compare(expected, pathOf) {
    const [gaps, found]: [Record<string, number>, string[]] = [{}, []];
    for (const seed of SEEDS) {
      const options = { model: 'latent-class', method: 'em', classes, seed } as const;
      const result = (await fit(pathOf(set), options)) as unknown as ClassResult;
      const own = gapsOf(result, expected, set !== 'values' || classes < 3);
      for (const [name, size] of Object.entries(own)) gaps[name] = Math.max(gaps[name] ?? 0, size);
      found.push(`${result.search?.optima[0].starts}/${result.search?.starts}`);
    }
    return { gaps, note: `starts at the best: ${found.join(' ')}` };
  },
});

const gom = (peer: string, classes: number): Case => ({
  set: 'carcinoma',
  fit: `${peer}${classes}`,
  async compare(expected, pathOf) {
    const gaps = [];
    for (const seed of SEEDS) {
      const options = { model: 'gom', method: 'variational', classes, seed } as const;
      const result = (await fit(pathOf('carcinoma'), options)) as unknown as ClassResult;
      const rising = result.classes
        .map(({ items }) => items.map(({ probabilities }) => probabilities[1].mean))
        .sort((first, second) => mean(first) - mean(second));
      const ours = result.items.flatMap((_, item) => rising.map((own) => own[item]));
      gaps.push(mean(flat(expected.probabilities).map((own, at) => Math.abs(own - ours[at]))));
    }
    return { gaps: { 'mean profile': Math.max(...gaps) / SHAPE } };
  },
});

export const CLASS_CASES: readonly Case[] = [
  ...['carcinoma', 'values'].flatMap((set) =>
    [2, 3, 4].map((classes) => latentClass(set, classes)),
  ),
  ...[2, 3].map((classes) => gom('gomDiscrete', classes)),
];
