/** The item response models: tests whose scoring is known. */
import { GENERAL_ESTIMATORS } from '../estimators/registry.js';
import { doubtTest } from '../findings/item-response/doubts.js';
import { addItemResponseFindings } from '../findings/item-response/findings.js';
import type { ItemResponseResult } from '../findings/item-response/result.js';
import type { Statement } from '../model/statement.js';
import { state2pl } from '../models/item-response/2pl.js';
import { state3pl } from '../models/item-response/3pl.js';
import { stateGpcm } from '../models/item-response/gpcm.js';
import { stateGraded } from '../models/item-response/graded.js';
import { ITEM_PRIORS, type ItemPriors } from '../models/item-response/parts.js';
import { stateRasch } from '../models/item-response/rasch.js';
import type { Specification } from '../models/model.js';
import { NORMAL_PRIOR } from '../options/item-response.js';
import { InputError } from '../platform/errors.js';
import { checkOptions } from '../platform/option-rules.js';
import { defineModel, type Definition } from './definition.js';

interface Variant extends Pick<Definition, 'question' | 'responses' | 'typical'> {
  /** As a paper names it. */
  readonly title: string;
  readonly state: (model: Statement, priors: ItemPriors, hasZeroMean: boolean) => void;
  /** Those that it has, and their defaults. */
  readonly priors: Partial<ItemPriors>;
}

interface Own {
  readonly itemPriors: ItemPriors;
  /** Those that the user gave, which marginal maximum likelihood therefore keeps. */
  readonly givenPriors: readonly string[];
  /** Under `cml`, the difficulties have that mean instead. */
  readonly hasZeroMean: boolean;
}

const { difficulty, discrimination, intercept, guessing } = ITEM_PRIORS;

const TYPICAL = { discriminationPrior: [1.2, 0.35], interceptPrior: [0, 1.3] } as const;

const VARIANTS = {
  rasch: {
    question: 'How able is each respondent, and how hard is each item of a scored test?',
    title: 'Rasch model',
    responses: 'binary',
    state: stateRasch,
    priors: { difficulty },
    typical: { priors: { difficultyPrior: [0, 1] }, values: { abilitySd: 1 } },
  },
  '2pl': {
    question: 'The same, and how well does each item tell respondents apart?',
    title: 'two-parameter logistic model',
    responses: 'binary',
    state: state2pl,
    priors: { discrimination, intercept },
  },
  '3pl': {
    question: 'The same, if an item can be got right by guessing',
    title: 'three-parameter logistic model',
    responses: 'binary',
    state: state3pl,
    // Guessing has no mirror image, so the prior must say which way ability runs.
    priors: { discrimination: [1, 1], intercept, guessing },
  },
  graded: {
    question: 'Where is each respondent on the trait that some ratings measure?',
    title: 'graded response model',
    responses: 'levels',
    state: stateGraded,
    priors: { discrimination, intercept },
    // At even odds of passing each level, half of all responses would be the lowest.
    typical: { priors: { ...TYPICAL, interceptPrior: [0.8, 0.7] } },
  },
  gpcm: {
    question: 'How able is each respondent, on a test that gives partial credit?',
    title: 'generalized partial credit model',
    responses: 'levels',
    state: stateGpcm,
    priors: { discrimination, intercept },
    typical: { priors: { ...TYPICAL, interceptPrior: [0, 0.7] } },
  },
} satisfies Record<string, Variant>;

/** They bias the items' estimates, so sound items would seem to misfit. */
const JOINT_METHODS: readonly string[] = ['jml', 'anneal'];

export function defineItemResponse(name: keyof typeof VARIANTS): Definition {
  const { question, title, responses, state, priors: usual, typical }: Variant = VARIANTS[name];
  const parameters = Object.keys(usual) as (keyof ItemPriors)[];
  return defineModel<Own>({
    name,
    question,
    responses,
    kind: 'test',
    typical: typical ?? { priors: TYPICAL },
    options: [
      'group',
      'covariates',
      ...parameters.map((parameter) => `${parameter}Prior` as const),
      ...(responses === 'levels' ? (['choices'] as const) : []),
    ],
    methods: ['mcmc', ...GENERAL_ESTIMATORS, ...(name === 'rasch' ? (['cml'] as const) : [])],
    specify(_, { options, method }) {
      checkOptions(options, { difficultyPrior: NORMAL_PRIOR });
      const own = parameters.map((each) => [each, options[`${each}Prior`] ?? usual[each]] as const);
      const givenPriors = parameters.filter((each) => options[`${each}Prior`]);
      if (method === 'cml' && givenPriors.length > 0)
        throw new InputError(
          '--method cml uses no prior. Drop --difficulty-prior, or use --method em.',
        );
      const itemPriors = { ...ITEM_PRIORS, ...Object.fromEntries(own) };
      return { itemPriors, givenPriors, hasZeroMean: method !== 'cml' };
    },
    state(model, { itemPriors, givenPriors, hasZeroMean }) {
      state(model, itemPriors, hasZeroMean);
      model.regularizeUnusedLabels();
      for (const each of givenPriors)
        model.regularize(...model.declared(each), ...model.declared(`${each}s`));
    },
    findings: addItemResponseFindings,
    async examine({ result, settings, model }) {
      if (JOINT_METHODS.includes(result.method) || ('checks' in settings && !settings.checks))
        return;
      const { examineTest } = await import('../findings/item-response/examine.js');
      examineTest(result as ItemResponseResult, model);
    },
    doubts: doubtTest,
    summary: async () => (await import('../report/terminal/item-response.js')).testSummary,
    sections: async () => (await import('../report/sections/item-response.js')).testSections,
    describe({ data, settings, result: { method } }) {
      const { itemPriors, givenPriors } = settings.specification as Specification & Own;
      const isKept = (each: string): boolean =>
        givenPriors.includes(each) || (name === '3pl' && each !== 'intercept');
      const isMarginal = ['em', 'mcem', 'cml'].includes(method);
      const used = parameters.filter((each) => method !== 'jml' && (!isMarginal || isKept(each)));
      const inWords = (parameter: keyof ItemPriors): string => {
        const [first, second] = itemPriors[parameter];
        return parameter === 'guessing'
          ? `Beta(${first}, ${second})`
          : `Normal(${first}, ${second}²)`;
      };
      const scale =
        name === 'rasch' ? 'an estimated standard deviation' : 'a standard deviation of 1';
      const mean = method === 'cml' ? 'an estimated mean' : 'a mean of 0';
      const where = data.groups ? ' in the first group; each other group had its own' : '';
      return {
        model: `the ${title}`,
        ability:
          name === 'rasch'
            ? 'in log odds of a right answer'
            : 'in standard deviations among respondents with the same covariates',
        assumptions: {
          structure: [
            `Abilities were normal, with ${mean} and ${scale}${data.covariates ? ' about their regression' : ''}${where}.`,
          ],
          priors: Object.fromEntries(used.map((each) => [each, inWords(each)])),
          constraints: [],
        },
      };
    },
  });
}
