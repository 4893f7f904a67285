/** Draws a simulation's parameters, and puts those that were given in their places. */
import { quote } from '../../data/phrases.js';
import { offers, YES } from '../../data/responses.js';
import { randomStream, type Random } from '../../math/random.js';
import { logit } from '../../math/special.js';
import type { Populations } from '../../models/extended/population.js';
import { drawFromPrior, type PriorDraw, type Questionnaire } from '../../models/extended/prior.js';
import { extendState } from '../../models/extended/simulate.js';
import type { ExtendedSpecification } from '../../models/extended/specification.js';
import { drawState } from '../../models/gcm/simulate.js';
import { InputError } from '../../platform/errors.js';
import type { GivenParameters, GivenValues, LoadedParameters } from './parameters-file.js';

/** What is asked, of whom, and under which model. */
export interface Setting {
  readonly specification: ExtendedSpecification;
  readonly questionnaire: Questionnaire;
  /** With multiple choice; `null` if they are to be drawn. */
  readonly baseRates: readonly number[] | null;
}

export interface Truth extends Setting, PriorDraw {}

export function givenValue(values: GivenValues | undefined, unit: number): number | null {
  return (typeof values === 'number' ? values : values?.[unit]) ?? null;
}

/** The culture's own, or else that of all cultures. */
export function givenOfCulture(
  given: GivenParameters,
  field: 'key' | 'difficulty',
  culture: number,
  item: number,
): number | null {
  return givenValue(given.cultures?.[culture][field], item) ?? givenValue(given[field], item);
}

/** Everything is drawn first, so that giving a respondent's or an item's value changes no other. */
export function settleTruth(given: LoadedParameters, setting: Setting, seed: string): PriorDraw {
  const { questionnaire } = setting;
  const [respondents, items] = [questionnaire.respondents.length, questionnaire.items.length];
  const { state, populations } = draw(given, setting, randomStream(seed, 'true parameters'));
  const ofColumn = (field: 'key' | 'difficulty', column: number): number | null =>
    givenOfCulture(given, field, Math.floor(column / items), column % items);
  const asLogit = (probability: number | null): number | null =>
    probability === null ? null : logit(probability);
  const replace = (
    drawn: ArrayLike<number>,
    valueOf: (index: number) => number | null,
  ): Float64Array => new Float64Array(drawn).map((value, index) => valueOf(index) ?? value);

  const key = replace(state.key, (column) => ofColumn('key', column));
  const unoffered = key.findIndex((label, column) => !offers(questionnaire, column % items, label));
  if (unoffered >= 0)
    throw new InputError(
      `${given.name}: the key of item ${quote(questionnaire.items[unoffered % items])} is ${key[unoffered]}, which is not among its choices. Correct one of them.`,
    );
  return {
    populations,
    state: {
      ...state,
      ability: replace(state.ability, (unit) => asLogit(givenValue(given.ability, unit))),
      bias: replace(state.bias, (index) =>
        givenBias(given, index % respondents, Math.floor(index / respondents)),
      ),
      guessRate: replace(state.guessRate, (unit) => givenValue(given.guessRate, unit)),
      difficulty: replace(state.difficulty, (column) => asLogit(ofColumn('difficulty', column))),
      key,
    },
  };
}

function draw(given: GivenParameters, setting: Setting, random: Random): PriorDraw {
  const { specification, questionnaire, baseRates } = setting;
  const { cultures, multipleChoice, hierarchical } = specification;
  const { respondents, items, dontKnow } = questionnaire;
  if (cultures === 1 && !multipleChoice && !hierarchical && dontKnow === undefined) {
    const state = drawState(specification, respondents.length, items.length, random);
    return { state: extendState(state), populations: null };
  }
  return drawFromPrior(random, questionnaire, specification, {
    share: sharesOf(given, cultures),
    cultureOf: (respondent) => {
      const culture = givenValue(given.culture, respondent);
      return culture === null ? null : culture - 1;
    },
    baseRate: baseRates,
    populations: givenPopulations(given, cultures),
  });
}

/** Cultures without a share divide equally what the others leave. */
function sharesOf(given: GivenParameters, cultures: number): number[] {
  const shares = Array.from(
    { length: cultures },
    (_, culture) => given.cultures?.[culture].share ?? null,
  );
  const left = shares.reduce<number>((rest, share) => rest - (share ?? 0), 1);
  const each = Math.max(0, left) / shares.filter((share) => share === null).length;
  return shares.map((share) => share ?? each);
}

function givenBias(
  { bias, biasByLabel }: GivenParameters,
  respondent: number,
  label: number,
): number | null {
  if (biasByLabel) {
    const own = biasByLabel[respondent];
    const forAll = typeof biasByLabel[0] === 'number';
    return (
      (forAll ? (biasByLabel[label] as number) : (own as readonly number[] | null)?.[label]) ?? null
    );
  }
  const yes = givenValue(bias, respondent);
  return yes === null || label === YES ? yes : 1 - yes;
}

function givenPopulations({ population }: GivenParameters, cultures: number): Partial<Populations> {
  const { abilityLocation, biasLocation, biasLocationByLabel, ...scalars } = population ?? {};
  const entries = Object.entries({
    ...scalars,
    abilityLocation:
      typeof abilityLocation === 'number'
        ? new Array<number>(cultures).fill(abilityLocation)
        : abilityLocation,
    biasLocation:
      typeof biasLocation === 'number'
        ? [-biasLocation / 2, biasLocation / 2]
        : biasLocationByLabel,
  });
  return Object.fromEntries(entries.filter(([, value]) => (value ?? null) !== null));
}
