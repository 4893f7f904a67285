/** A part of a large table, for a step that needs no more. It is alike under every seed. */
import { randomStream } from '../math/random.js';
import { sharedArray } from '../platform/shared-memory.js';
import { lineLength, transpose, type Lines, type Responses } from './responses.js';

/** Some units of one side, in order, with all of their responses and all of the other side. */
export interface Part {
  readonly data: Responses;
  readonly side: 'respondents' | 'items';
  /** Where they lie in the whole. `null` if this is the whole. */
  readonly units: readonly number[] | null;
}

/** Each unit of the shorter side keeps about this many responses, up to `most` in all. */
const FEWEST_PER_UNIT = 20;

/** Of the longer side, with about so many responses. It holds nothing else that is said of a unit, but the choices. */
export function partOf(whole: Responses, responses: number, most = Infinity): Part {
  const { respondents, items, count } = whole;
  const side = items.length > respondents.length ? 'items' : 'respondents';
  const needed = FEWEST_PER_UNIT * Math.min(items.length, respondents.length);
  const wanted = Math.max(responses, Math.min(needed, most));
  if (wanted >= count) return { data: whole, side, units: null };
  const random = randomStream('', 'part');
  const units: number[] = [];
  for (let unit = 0; unit < whole[side].length; unit++)
    if (random() * count < wanted) units.push(unit);
  return { data: withOnly(whole, side, units), side, units };
}

export function withOnly(
  whole: Responses,
  side: Part['side'],
  units: readonly number[],
): Responses {
  const { respondents, items, labels, dontKnow, multipleChoice, ordinal, choices } = whole;
  const areItems = side === 'items';
  const own = someLines(areItems ? whole.byItem : whole.byRespondent, units);
  const across = transpose(own, (areItems ? respondents : items).length);
  return {
    ...{ respondents, items, labels, dontKnow, multipleChoice, ordinal, warnings: [] },
    [side]: units.map((unit) => whole[side][unit]),
    count: own.others.length,
    byRespondent: areItems ? across : own,
    byItem: areItems ? own : across,
    choices: choices && areItems ? Uint32Array.from(units, (item) => choices[item]) : choices,
  };
}

/** Of labels, not numbers. */
function someLines(lines: Lines, units: readonly number[]): Lines {
  const { labels } = lines;
  const starts = sharedArray(Uint32Array, units.length * labels + 1);
  const others = sharedArray(
    Uint32Array,
    units.reduce((sum, unit) => sum + lineLength(lines, unit), 0),
  );
  for (let group = 0, end = 0; group < starts.length - 1; starts[++group] = end) {
    const from = units[Math.floor(group / labels)] * labels + (group % labels);
    for (let at = lines.starts[from]; at < lines.starts[from + 1]; at++)
      others[end++] = lines.others[at];
  }
  return { count: units.length, labels, starts, others };
}
