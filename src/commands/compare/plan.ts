/** Which fits a comparison makes, and the options of each. */
import type { Definition } from '../../definitions/definition.js';
import { chooseDefinition } from '../../definitions/registry.js';
import { COUNT_NAMES, nameOf, type Traits } from '../../findings/compare/names.js';
import { GCM_VARIANTS, isGcmName } from '../../models/gcm/specification.js';
import type { FitOptions, ModelFitOptions } from '../../options/fit.js';
import { InputError } from '../../platform/errors.js';
import { flagOf } from '../../platform/option-rules.js';
import { refuseUntaken, takes } from '../steps/problem.js';
import { refuseIncomparable, type CompareOptions } from './options.js';

interface PlannedFit {
  readonly name: string;
  readonly definition: Definition;
  readonly options: ModelFitOptions;
}

/** The options that only some GCMs can take, and what a variant needs for each. */
const NEEDS: Partial<Record<string, 'freeBias' | 'freeDifficulty'>> = {
  biasPrior: 'freeBias',
  difficultyPrior: 'freeDifficulty',
};

function suits(definition: Definition, option: string): boolean {
  const [{ name }, need] = [definition, NEEDS[option]];
  if (need && isGcmName(name)) return GCM_VARIANTS[name][need];
  return takes(definition, option as keyof FitOptions);
}

/** @param suited The model that suits the responses. If it has no variants, its cultures are compared. */
export async function planFits(
  options: CompareOptions,
  seed: string,
  suited = 'gcm3',
): Promise<PlannedFit[]> {
  const { classes, factors, timeLimit, onProgress } = options;
  const isPlain = isGcmName(suited) || (classes ?? factors) !== undefined;
  const lists = { classes, factors, cultures: options.cultures ?? (isPlain ? undefined : [1, 2]) };
  const { models = usualModels(options, suited) } = options;
  const definitions = await Promise.all(models.map((model) => chooseDefinition(model)));
  requireComparable(definitions, options);

  const fits = definitions
    .flatMap((definition) => {
      const count = COUNT_NAMES.find((name) => suits(definition, name));
      const sizes = count ? [lists[count]].flat() : [undefined];
      return sizes.map((size, place) => ({
        definition,
        place,
        counts: count && { [count]: size },
      }));
    })
    .sort((first, second) => first.place - second.place);
  if (fits.length < 2)
    throw new InputError(
      `That is one fit, with nothing to compare it with. Give two or more --models, or several --${COUNT_NAMES.find((name) => suits(definitions[0], name)) ?? 'cultures'}, as in 1,2,3.`,
    );
  const traits = fits.map(({ definition, counts }): Traits => ({
    variant: definition.name,
    cultures: counts?.cultures ?? 1,
    classes: counts?.classes ?? null,
    factors: counts?.factors ?? null,
  }));
  return fits.map(({ definition, counts }, index) => {
    const name = nameOf(traits[index], traits);
    const taken = Object.entries(options).filter(
      ([option]) => option !== 'models' && suits(definition, option),
    );
    // Priors that were fitted to the responses would flatter a model's evidence, so one is stated.
    const isWeighed = options.method === 'smc' && typeof options.baseRate !== 'number';
    const own: ModelFitOptions = {
      ...Object.fromEntries(taken),
      ...(isWeighed && { baseRatePrior: options.baseRatePrior ?? [1, 1] }),
      ...counts,
      seed,
      timeLimit: timeLimit && timeLimit / fits.length,
      onProgress: (progress) => onProgress?.({ ...progress, model: name }),
    };
    refuseUntaken(definition, own);
    return { name, definition, options: own };
  });
}

function usualModels({ cultures, classes, factors }: CompareOptions, suited: string): string[] {
  if (classes !== undefined) return ['latent-class'];
  if (factors !== undefined) return ['factor'];
  return [cultures].flat().length === 1 && isGcmName(suited) ? Object.keys(GCM_VARIANTS) : [suited];
}

function requireComparable(definitions: readonly Definition[], options: CompareOptions): void {
  const names = definitions.map(({ name }) => name);
  refuseIncomparable(
    options.method ?? 'mcmc',
    definitions.every(({ kind }) => kind === 'test'),
  );
  if (new Set(names).size < names.length)
    throw new InputError(`Two of --models have one name: ${names.join(', ')}. Rename one.`);
  const ofNumbers = definitions.filter(({ responses }) => responses === 'numbers');
  if (ofNumbers.length > 0 && ofNumbers.length < definitions.length)
    throw new InputError(
      `${ofNumbers[0].name} is a model of numbers, and its densities cannot be compared with the chances of labels. Compare models of one kind.`,
    );
  for (const [option, value] of Object.entries(options)) {
    if (value === undefined || value === false) continue;
    if (!definitions.some((definition) => suits(definition, option)))
      throw new InputError(
        `${flagOf(option)} is for a parameter that all of --models ${names.join()} fix or lack. ` +
          'Drop it, or add a model that has it.',
      );
  }
}
