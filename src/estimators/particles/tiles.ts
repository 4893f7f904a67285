/** Runs of units with the same priors, in the layout of `Tile` in kernel/tiles.ts. */
import { isFixed, type UnitPrior } from '../../models/beta-prior.js';
import { constraintsOf, ownKeyLogOdds } from '../../models/gcm/constraints.js';
import { orderAmong, respondentPriors, type Frame } from './frame.js';

export const TILE_WORDS = 9;

/** As in kernel/sweep/metropolis.ts. */
const LONGEST_TILE = 32;

const NOBODY = -1;

export interface Tiles {
  /** It ends with an empty tile. */
  readonly words: Int32Array;
  readonly tileOfUnit: Uint32Array;
}

interface Traits {
  readonly neighbours: readonly [above: number, below: number];
  readonly floats: readonly number[];
}

export function itemTiles({ specification, items, difficultyPriors }: Frame): Tiles {
  const constraints = constraintsOf(specification);
  return cut(items, (item) => ({
    neighbours: [NOBODY, NOBODY],
    floats: [...shapes(difficultyPriors.at(item)), 0, 0, ownKeyLogOdds(constraints, item) ?? NaN],
  }));
}

export function respondentTiles(frame: Frame, respondents: number): Tiles {
  const order = orderAmong(frame, respondents);
  const ranks = new Map(order.map((respondent, rank) => [respondent, rank]));
  return cut(respondents, (respondent) => {
    const priors = respondentPriors(frame, respondent);
    const rank = ranks.get(respondent) ?? NaN;
    return {
      neighbours: [
        rank > 0 ? order[rank - 1] : NOBODY,
        rank < order.length - 1 ? order[rank + 1] : NOBODY,
      ],
      floats: [...shapes(priors.at(0)), ...shapes(priors.at(1)), NaN],
    };
  });
}

function shapes(prior: UnitPrior | undefined): [number, number] {
  return prior === undefined || isFixed(prior) ? [0, 0] : [prior.alpha, prior.beta];
}

function cut(units: number, traitsOf: (unit: number) => Traits): Tiles {
  const tiles: (Traits & { first: number; count: number })[] = [];
  const tileOfUnit = new Uint32Array(units);
  for (let unit = 0; unit < units; unit++) {
    const traits = traitsOf(unit);
    const last = tiles.at(-1);
    if (last && last.count < LONGEST_TILE && areAlike(last, traits)) last.count++;
    else tiles.push({ ...traits, first: unit, count: 1 });
    tileOfUnit[unit] = tiles.length - 1;
  }

  const words = new Int32Array((tiles.length + 1) * TILE_WORDS);
  const asFloats = new Float32Array(words.buffer);
  tiles.forEach(({ first, count, neighbours, floats }, index) => {
    words.set([first, count, ...neighbours], index * TILE_WORDS);
    asFloats.set(floats, (index + 1) * TILE_WORDS - floats.length);
  });
  return { words, tileOfUnit };
}

/** No two respondents in an order have the same neighbours, so each is a tile alone. */
function areAlike(first: Traits, second: Traits): boolean {
  return (
    first.neighbours.every((unit, side) => unit === second.neighbours[side]) &&
    first.floats.every((value, index) => Object.is(value, second.floats[index]))
  );
}
