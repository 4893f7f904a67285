/** The names that the General Condorcet Model's variables go by, in a fit and in a simulation alike. */
import type { Population } from '../result.js';

/** With multiple choice, a variable is by label, and goes by another name. */
export function ofYesOrByLabel<Value>(
  multipleChoice: boolean,
  variable: unknown = null,
): [Value | null, Record<string, Value> | null] {
  return multipleChoice
    ? [null, variable as Record<string, Value> | null]
    : [variable as Value | null, null];
}

export function populationOf<Value>(
  multipleChoice: boolean,
  parameters: Readonly<Record<string, unknown>>,
): Population<Value> {
  const single = (name: string): Value | null => (parameters[name] ?? null) as Value | null;
  const [biasLocation, biasLocationByLabel] = ofYesOrByLabel<Value>(
    multipleChoice,
    parameters.biasLocation,
  );
  return {
    abilityLocation: [parameters.abilityLocation].flat() as Value[],
    abilityScale: parameters.abilityScale as Value,
    biasLocation,
    biasLocationByLabel,
    biasScale: single('biasScale'),
    biasSlope: single('biasSlope'),
    abilityBiasCorrelation: single('abilityBiasCorrelation'),
    guessRateLocation: single('guessRateLocation'),
    guessRateScale: single('guessRateScale'),
    difficultyScale: single('difficultyScale'),
  };
}
