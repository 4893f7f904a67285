/** Classes of respondents: each in one, or in all of them in part. */
import { counted } from '../data/phrases.js';
import type { Responses } from '../data/responses.js';
import { countPatterns } from '../estimators/classes/identification.js';
import { doubtClasses } from '../findings/classes/doubts.js';
import { tryOneFewer } from '../findings/classes/fewer.js';
import { addClassFindings } from '../findings/classes/findings.js';
import { describeClasses } from '../findings/classes/wording.js';
import { largestFirst } from '../findings/largest-first.js';
import { stateGom } from '../models/classes/gom.js';
import { stateLatentClass } from '../models/classes/latent-class.js';
import type { ClassSpecification } from '../models/classes/parts.js';
import type { Specification } from '../models/model.js';
import { InputError } from '../platform/errors.js';
import { defineModel, type Definition, type ModelRequest } from './definition.js';

const SHARED = {
  responses: 'labels',
  kind: 'test',
  options: ['classes', 'profilePrior', 'sharePrior', 'choices'],
  arrange: largestFirst,
  findings: addClassFindings,
  doubts: doubtClasses,
  describe: describeClasses,
  summary: async () => (await import('../report/terminal/classes.js')).classSummary,
  sections: async () => (await import('../report/sections/classes.js')).classSections,
} satisfies Partial<Definition>;

export const LATENT_CLASS = defineModel({
  ...SHARED,
  name: 'latent-class',
  question: 'Which kinds of respondent are there, and who is of which?',
  methods: ['mcmc', 'em'],
  specify,
  examine: tryOneFewer,
  state: stateLatentClass,
});

export const GOM = defineModel({
  ...SHARED,
  name: 'gom',
  question: 'The same, if each respondent is a mixture of some pure types',
  methods: ['mcmc', 'variational'],
  estimators: {
    variational: async (own) =>
      (await import('../estimators/classes/variational.js')).variationalEm(
        own as Specification & ClassSpecification,
      ),
  },
  specify(data, request) {
    if (request.options.classes === 1)
      throw new InputError(
        '--model gom mixes 2 classes or more. For one, use --model latent-class --classes 1.',
      );
    return specify(data, request);
  },
  state: stateGom,
});

async function specify(
  data: Responses,
  { options, method, seed, signal }: ModelRequest,
): Promise<ClassSpecification> {
  const { classes = 2, profilePrior = 1, sharePrior = 1 } = options;
  const keepsPriors = (options.profilePrior ?? options.sharePrior) !== undefined;
  const plain = { classes, profilePrior, sharePrior, keepsPriors };
  if (method === undefined) return plain;
  const patterns = countPatterns(data, classes);
  if (patterns < classes)
    throw new InputError(
      `The responses fall into only ${counted(patterns, 'different pattern')}, too few for ${classes} classes. ` +
        (patterns > 1
          ? `Use --classes ${patterns} or fewer.`
          : 'Check the file with "condorcet inspect".'),
    );
  if (method !== 'mcmc' || classes === 1) return plain;
  const { guessClasses } = await import('../estimators/classes/guesses.js');
  return { ...plain, ...(await guessClasses(data, plain, { seed, signal })) };
}
