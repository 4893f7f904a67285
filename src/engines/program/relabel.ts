import { bestAssignment } from '../../math/assignment.js';
import type { Relabelling } from '../../model/sweep/program.js';
import type { ChainMemory } from './memory.js';

/** What a member adds for each place earlier: where the pivot is silent, larger classes come first. */
const PREFERENCE_FOR_SIZE = 1e-5;

/** `[name][respondent]`: what it is worth that a respondent's class has a name. */
export function scoresOf({ fields, pivot }: Relabelling): Float64Array {
  const respondents = pivot.length / fields.length;
  return Float64Array.from(
    pivot,
    (chance, at) => chance - PREFERENCE_FOR_SIZE * Math.floor(at / respondents),
  );
}

/** Gives each chain's classes the names that match the pivot best. */
export function relabeller(memory: ChainMemory, relabelling: Relabelling): () => void {
  const { membership, isDue, fields, lots, pivot } = relabelling;
  const { values, strides } = memory;
  const respondents = pivot.length / fields.length;
  const scores = scoresOf(relabelling);
  const overlaps = fields.map(() => new Float64Array(fields.length));
  const places = new Float64Array(fields.length);

  /** Ties must not be broken by the old names. So classes queue by their first members, or by lot. */
  function countOverlaps(chain: number): void {
    overlaps.forEach((overlap, own) => {
      overlap.fill(0);
      places[own] = respondents + values[memory.startOf(lots[own], chain)];
    });
    const first = memory.startOf(membership, chain);
    for (let respondent = respondents - 1; respondent >= 0; respondent--) {
      const own = values[first + respondent * strides.unit] | 0;
      const overlap = overlaps[own];
      places[own] = respondent;
      for (let name = 0; name < overlap.length; name++)
        overlap[name] += scores[name * respondents + respondent];
    }
  }

  const isClearlyRight = (overlap: Float64Array, own: number): boolean =>
    overlap.every((score, name) => name === own || score < overlap[own]);

  function rename(chain: number): void {
    const queue = [...places.keys()].sort((first, second) => places[first] - places[second]);
    const assigned = bestAssignment(queue.map((own) => overlaps[own]));
    const names = fields.map((_, own) => assigned[queue.indexOf(own)]);
    const moving = [...names.keys()].filter((own) => names[own] !== own);
    const held = moving.map((own) => fields[own].map((field) => memory.read(field, chain)));
    moving.forEach((own, index) => {
      fields[names[own]].forEach((field, place) => {
        memory.write([field], chain, held[index][place]);
      });
    });
    memory.forEach([membership], chain, (at) => (values[at] = names[values[at]]));
  }

  return () => {
    for (let chain = 0; chain < memory.chains; chain++) {
      if (values[memory.startOf(isDue, chain)] === 0) continue;
      countOverlaps(chain);
      if (!overlaps.every(isClearlyRight)) rename(chain);
    }
  };
}
