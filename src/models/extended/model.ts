import type { Responses } from '../../data/responses.js';
import type { Random } from '../../math/random.js';
import { isFixed } from '../beta-prior.js';
import { unitPriors } from '../gcm/constraints.js';
import { countFree, countMovable } from '../gcm/model.js';
import { shiftSpread } from '../gcm/shift.js';
import { GCM_VARIANTS } from '../gcm/specification.js';
import { drawStartingLogits } from '../gcm/start.js';
import type { Model, Variable } from '../model.js';
import {
  itemCoordinates,
  proposalGroup,
  respondentCoordinates,
  type Coordinate,
} from './coordinates.js';
import { linkedLabels, splitLabels, type Split } from './labels.js';
import { likeliestCultures, type Pivot } from './pivot.js';
import { needsToGlide } from './population.js';
import type { ExtendedSpecification } from './specification.js';
import { extendedVariables } from './variables.js';

/**
 * Proposal groups: those of `respondentGroups`, then `items` if difficulty is free. A start has one
 * more array after theirs: each respondent's culture. variables.ts lists what a draw holds.
 */
export interface ExtendedModel extends Model {
  readonly family: 'extended';
  readonly specification: ExtendedSpecification;
  readonly sampler: 'adaptive';
  readonly freeBias: boolean;
  readonly freeDifficulty: boolean;
  readonly probabilities: readonly Variable[];
  /** How many there are, without "don't know". */
  readonly labels: number;
  readonly linkedLabels: readonly (readonly number[])[];
  /** None unless bias is free. */
  readonly splits: readonly Split[];
  /** Each respondent's group, if the responses have groups. */
  readonly knownCultures: Uint8Array | null;
  /** `null` unless cultures are latent. */
  readonly pivot: Pivot | null;
  /** Each respondent's known culture, or their likeliest in the pivot. */
  readonly homes: Uint8Array;
  readonly respondentGroups: readonly (readonly Coordinate[])[];
  readonly itemGroup: readonly Coordinate[];
  /** Whether each culture's abilities and difficulties take a Metropolis shift. */
  readonly hasShift: boolean;
  /** Whether each sweep begins with a Hamiltonian step of all the real parameters. */
  readonly glides: boolean;
}

/** The share of respondents who start in the culture of someone else, picked at random. */
const STRAYING = 1 / 4;

/**
 * @param pivot From `findPivot`. Without one, latent cultures are named in order of size, and
 *   chains start with nearly everyone in the first.
 */
export function createExtendedModel(
  data: Responses,
  specification: ExtendedSpecification,
  pivot?: Pivot,
): ExtendedModel {
  const { name, cultures, hierarchical } = specification;
  const { freeBias, freeDifficulty } = GCM_VARIANTS[name];
  const [respondents, items] = [data.respondents.length, data.items.length];
  const knownCultures = data.groups?.ofRespondent ?? null;
  const isLatent = cultures > 1 && knownCultures === null;
  const ownPivot = isLatent ? (pivot ?? new Array<number>(cultures * respondents).fill(0)) : null;
  const homes = knownCultures ?? likeliestCultures(ownPivot ?? [], respondents);

  const linked = linkedLabels(data);
  const splits = freeBias ? splitLabels(linked) : [];
  const respondentGroups = respondentCoordinates(data, specification, splits);
  const itemGroup = itemCoordinates(data, specification, homes);
  const groups = freeDifficulty ? [...respondentGroups, itemGroup] : respondentGroups;
  const priorsOf = (group: readonly Coordinate[]): Coordinate['priors'][] =>
    group.map(({ priors }) => priors);

  const shifted = {
    ability: unitPriors(specification, 'ability', respondents),
    difficulty: unitPriors(specification, 'difficulty', freeDifficulty ? items : 0),
  };
  const hasShift = !hierarchical && shiftSpread(data, shifted) > 0;
  const glides = hierarchical && needsToGlide(data.count, cultures * items);

  const variables = extendedVariables(data, specification);
  const shape = {
    reals: scalarsIn(variables.reals),
    categories: scalarsIn(variables.categories),
    probabilities: scalarsIn(variables.probabilities),
  };
  const fixed = groups.flat().reduce((sum, { parameter, priors }) => {
    const scalars = parameter === 'bias' && specification.multipleChoice ? 2 : 1;
    return sum + scalars * priors.filter(isFixed).length;
  }, 0);
  const derived = variables.reals.filter(({ name }) => DERIVED.includes(name));

  return {
    family: 'extended',
    name,
    data,
    specification,
    sampler: 'adaptive',
    freeBias,
    freeDifficulty,
    ...variables,
    shape,
    labels: data.labels.length,
    linkedLabels: linked,
    splits,
    knownCultures,
    pivot: ownPivot,
    homes,
    respondentGroups,
    itemGroup,
    hasShift,
    glides,
    parameters: { free: shape.reals - scalarsIn(derived) - fixed, fixed },
    groups: groups.map((group) => proposalGroup(group, hierarchical)),
    // Each group of coordinates takes a pass in each culture, and populations about as many again.
    // Gliding takes several times as long as all that.
    relativeCost: cultures * (1 + respondentGroups.length) * (glides ? 8 : hierarchical ? 2 : 1),
    proposalsPerSweep: {
      respondents: respondentGroups.reduce((sum, group) => sum + countMovable(priorsOf(group)), 0),
      items: cultures * countFree(shifted.difficulty),
      shift: hasShift ? cultures : 0,
    },
    drawStart: (random) => [
      ...groups.map((group) => drawStartingLogits(random, priorsOf(group))),
      isLatent ? scatter(random, homes, cultures) : Float32Array.from(homes),
    ],
    // The engine writes every scalar.
    derive: () => undefined,
  };
}

/** The reals that are functions of the others. */
const DERIVED = ['meanAbility', 'deviance', 'logPosterior'];

function scalarsIn(variables: readonly Variable[]): number {
  return variables.reduce((sum, { size }) => sum + size, 0);
}

/**
 * Cultures to start in. One that the pivot leaves empty gets a single respondent: with more it would
 * learn the same key as another, and then drain as slowly as a random walk.
 */
function scatter(random: Random, homes: Uint8Array, cultures: number): Float32Array {
  const anyone = (): number => Math.floor(random() * homes.length);
  const start = Float32Array.from(homes, (home) => (random() < STRAYING ? homes[anyone()] : home));
  for (let culture = 0; culture < cultures; culture++)
    if (!homes.includes(culture)) start[anyone()] = culture;
  return start;
}
