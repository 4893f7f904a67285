/** What a draw of the extended model holds. A variable that does not apply has size 0. */
import type { Responses } from '../../data/responses.js';
import { GCM_VARIANTS } from '../gcm/specification.js';
import { layOut, type Variable } from '../model.js';
import type { ExtendedSpecification } from './specification.js';

export interface ExtendedVariables {
  readonly reals: readonly Variable[];
  readonly categories: readonly Variable[];
  /** Conditional probabilities, which are averaged over sweeps. */
  readonly probabilities: readonly Variable[];
}

export function extendedVariables(
  data: Responses,
  { name, cultures, multipleChoice, hierarchical, fixedBaseRate }: ExtendedSpecification,
): ExtendedVariables {
  const { freeBias, freeDifficulty } = GCM_VARIANTS[name];
  const sizes = {
    cultures,
    labels: data.labels.length,
    respondents: data.respondents.length,
    items: data.items.length,
  };
  const variable = (
    name: string,
    isPresent: boolean,
    by: NonNullable<Variable['by']>,
    over: Variable['over'] = null,
  ): Omit<Variable, 'offset'> => {
    const size = by.reduce((product, axis) => product * sizes[axis], over ? sizes[over] : 1);
    return { name, by, over, size: isPresent ? size : 0 };
  };

  const byCulture = cultures > 1 ? (['cultures'] as const) : [];
  // Without it, a bias or a base rate is that of Yes.
  const byLabel = multipleChoice ? (['labels'] as const) : [];
  const hasLatentCultures = cultures > 1 && data.groups === undefined;
  const hasDontKnow = data.dontKnow !== undefined;
  return {
    reals: layOut([
      variable('ability', true, [], 'respondents'),
      variable('bias', freeBias, byLabel, 'respondents'),
      variable('guessRate', hasDontKnow, [], 'respondents'),
      variable('difficulty', freeDifficulty, byCulture, 'items'),
      variable('baseRate', fixedBaseRate === null, byLabel),
      variable('share', hasLatentCultures, byCulture),
      // The members' mean chance of knowing an item of their culture's mean logit difficulty.
      variable('meanAbility', cultures > 1, byCulture),
      // The populations, on the logit scale. That of difficulty is centred on 0.
      variable('abilityLocation', hierarchical, byCulture),
      variable('abilityScale', hierarchical, []),
      variable('biasLocation', hierarchical && freeBias, byLabel),
      variable('biasScale', hierarchical && freeBias, []),
      variable('guessRateLocation', hierarchical && hasDontKnow, []),
      variable('guessRateScale', hierarchical && hasDontKnow, []),
      variable('difficultyScale', hierarchical && freeDifficulty, []),
      variable('deviance', true, []),
      variable('logPosterior', true, []),
    ]),
    categories: layOut([
      {
        ...variable('key', true, byCulture, 'items'),
        indexes: multipleChoice ? 'labels' : undefined,
      },
      { ...variable('culture', hasLatentCultures, [], 'respondents'), indexes: 'cultures' },
    ]),
    probabilities: layOut([
      variable('key', true, [...byCulture, ...byLabel], 'items'),
      variable('culture', hasLatentCultures, byCulture, 'respondents'),
      // That the cultures' keys are not all the same.
      variable('keysDiffer', cultures > 1, [], 'items'),
    ]),
  };
}
