/** The item response models, beside mirt, TAM and psychotools. */
import type { ItemResponseResult } from '../../src/findings/item-response/result.js';
import { fit, type Estimate } from '../../src/index.js';
import * as stated from '../../src/model/public.js';
import {
  flat,
  gap,
  likelihoodGap,
  TOLERANCES,
  type Case,
  type Comparison,
  type Expected,
} from './case.js';

const PARAMETERS = ['difficulty', 'discrimination', 'guessing', 'thresholds'] as const;

/** A standard deviation under which a prior is as good as flat. */
const FLAT = 1000;

const { add, divide, exp, multiply, normal, sigmoid } = stated;

const LOGIT_PRIOR = stated.model('logit-prior', { responses: 'binary' }, (model) => {
  const ability = model.respondent('ability', normal(0, 1));
  const slope = model.item('discrimination', normal(1, 1));
  const intercept = model.item('intercept', normal(0, 3));
  const guess = model.item('logitGuessing', normal(-1.4, 0.5));
  const knowing = exp(add(multiply(slope, ability), intercept));
  model.response(stated.bernoulli(divide(add(knowing, sigmoid(guess)), add(knowing, 1))));
  model.derive('guessing', sigmoid(guess));
  model.derive('difficulty', divide(multiply(-1, intercept), slope));
  model.regularize([guess]);
});

const OPTIONS = {
  raschMml: { model: 'rasch' },
  raschCml: { model: 'rasch', method: 'cml' },
  raschJml: { model: 'rasch', method: 'jml' },
  '2pl': { model: '2pl' },
  '3pl': { model: '3pl', discriminationPrior: [1, FLAT], guessingPrior: [1e-3, 1e-3] },
  '3plLogitPrior': { model: LOGIT_PRIOR },
  // The mode of Beta(5, 17) as a probability is that of Beta(4, 16) as a logit.
  '3plBetaPrior': { model: '3pl', discriminationPrior: [1, FLAT], guessingPrior: [4, 16] },
  graded: { model: 'graded' },
  gpcm: { model: 'gpcm' },
} satisfies Record<string, object>;

const BINARY = ['raschMml', 'raschCml', 'raschJml', '2pl'] as const;

const SETS: Record<string, readonly (keyof typeof OPTIONS)[]> = {
  lsat6: BINARY,
  lsat7: BINARY,
  sat12: [...BINARY, '3pl', '3plLogitPrior', '3plBetaPrior'],
  'sat12-raw': ['raschMml', '2pl'],
  science: ['graded', 'gpcm'],
};

const meansOf = (all: Estimate[]): number[] => all.map(({ mean }) => mean);
const errorsOf = (all: Estimate[]): number[] => all.map(({ sd }) => sd ?? NaN);
const relative = (theirs: number): number => TOLERANCES.relative * theirs;

function compare(name: string, result: ItemResponseResult, expected: Expected): Comparison {
  const logLikelihood = result.fit.logLikelihood ?? result.search?.objective ?? NaN;
  // It has no finite maximum, so only its log-likelihood is a guide, and a rough one.
  if (name === '3pl')
    return {
      gaps: {},
      note: `ours ${logLikelihood.toFixed(2)}, theirs ${expected.logLikelihood.toFixed(2)}`,
    };

  const least = name.startsWith('3pl') ? 0.01 : TOLERANCES.parameter;
  const parameters = [
    ...PARAMETERS.map((each) => [each, result.items.flatMap((item) => item[each] ?? [])]),
    ['abilitySd', [result.parameters.abilitySd ?? []].flat()],
  ] as [string, Estimate[]][];
  const estimates = parameters.map(([each, own]) => {
    const errors = flat(expected[`${each}Se`]);
    return gap(meansOf(own), expected[each], (_, at) =>
      Math.max(least, relative(errors.at(at) ?? 0)),
    );
  });
  const errors = parameters.map(([each, own]) =>
    gap(errorsOf(own), expected[`${each}Se`], relative),
  );
  const abilities = result.respondents.map(({ ability }) => ability as Estimate);
  const sums = result.respondents.map(({ sumScore }) => sumScore);
  const bySum = flat(expected.sumScores).map((sum) => abilities[sums.indexOf(sum)]);
  const gaps = {
    likelihood: likelihoodGap({ ...result.fit, logLikelihood }, expected),
    estimates: Math.max(...estimates),
    errors: Math.max(...errors),
    scores: Math.max(
      gap(meansOf(bySum), expected.abilityBySumScore, least),
      gap(meansOf(abilities), expected.eap, least),
      gap(errorsOf(abilities), expected.eapSd, least),
    ),
  };
  // A user's own model has no S-X².
  const sx2 = expected.sx2 as unknown as Record<'statistic' | 'df', number[]> | undefined;
  if (!sx2 || !result.test) return { gaps };
  const ours = result.items.map(({ fit }) => fit?.sx2);
  // For the Rasch model, mirt has one degree of freedom fewer than Orlando and Thissen.
  const fewer = Number(name === 'raschMml');
  const alike = [...ours.keys()].filter((item) => ours[item]?.df === sx2.df[item] + fewer);
  const [own, theirs] = [
    alike.map((item) => ours[item]?.statistic ?? NaN),
    alike.map((item) => sx2.statistic[item]),
  ];
  return {
    gaps: { ...gaps, 'S-X²': gap(own, theirs, relative) },
    note: `the same cells for ${alike.length} of ${ours.length}`,
  };
}

export const ITEM_RESPONSE_CASES = Object.entries(SETS).flatMap(([set, fits]) =>
  fits.map((name): Case => ({
    set,
    fit: name,
    async compare(expected, pathOf) {
      const key = set.endsWith('-raw') ? pathOf(set.replace(/raw$/, 'key')) : undefined;
      const options = {
        key,
        method: 'em',
        seed: 1,
        threads: 1,
        ...(OPTIONS[name] as object),
      } as const;
      return compare(
        name,
        (await fit(pathOf(set), options)) as unknown as ItemResponseResult,
        expected,
      );
    },
  })),
);
