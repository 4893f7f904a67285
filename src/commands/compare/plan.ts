/** Which fits a comparison makes, and the options of each. */
import type { Definition } from '../../definitions/definition.js';
import { chooseDefinition } from '../../definitions/registry.js';
import { nameOf } from '../../findings/compare/names.js';
import { GCM_VARIANTS, isGcmName } from '../../models/gcm/specification.js';
import type { FitOptions, ModelFitOptions } from '../../options/fit.js';
import { InputError } from '../../platform/errors.js';
import { flagOf } from '../../platform/option-rules.js';
import { refuseUntaken, takes } from '../steps/problem.js';
import type { CompareOptions } from './options.js';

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
  const counts = [options.cultures ?? (isGcmName(suited) ? undefined : [1, 2])].flat();
  const usual = counts.length === 1 && isGcmName(suited) ? Object.keys(GCM_VARIANTS) : [suited];
  const { models = usual, timeLimit, onProgress } = options;
  const definitions = await Promise.all(models.map((model) => chooseDefinition(model)));
  requireComparable(definitions, options);

  const fits = counts.flatMap((cultures, place) =>
    definitions
      .filter((definition) => place === 0 || suits(definition, 'cultures'))
      .map((definition) => ({
        definition,
        cultures: suits(definition, 'cultures') ? cultures : undefined,
      })),
  );
  if (fits.length < 2)
    throw new InputError(
      'That is one fit, with nothing to compare it with. Give two or more --models, or several --cultures, as in 1,2,3.',
    );
  const traits = fits.map(({ definition, cultures = 1 }) => ({
    variant: definition.name,
    cultures,
  }));
  return fits.map(({ definition, cultures }, index) => {
    const name = nameOf(traits[index], traits);
    const taken = Object.entries(options).filter(
      ([option]) => option !== 'models' && suits(definition, option),
    );
    // Priors that were fitted to the responses would flatter a model's evidence, so one is stated.
    const isWeighed = options.method === 'smc' && typeof options.baseRate !== 'number';
    const own: ModelFitOptions = {
      ...Object.fromEntries(taken),
      ...(isWeighed && { baseRatePrior: options.baseRatePrior ?? [1, 1] }),
      cultures,
      seed,
      timeLimit: timeLimit && timeLimit / fits.length,
      onProgress: (progress) => onProgress?.({ ...progress, model: name }),
    };
    refuseUntaken(definition, own);
    return { name, definition, options: own };
  });
}

function requireComparable(definitions: readonly Definition[], options: CompareOptions): void {
  const names = definitions.map(({ name }) => name);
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
