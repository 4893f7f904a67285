/** A family counts as one respondent: its first member gives its answers, and the others give none. */
import { createResponses, forEachInLine, type Responses } from '../../data/responses.js';

/** Saved with a run, so that its responses always merge alike. */
export interface Family {
  /** Respondents, in the order of the file. */
  readonly members: readonly number[];
  /** For each, what a response adds to the log odds that it is the family's answer. */
  readonly weights: readonly number[];
}

/** Every respondent, item and label keeps its place. */
export function mergeFamilies(data: Responses, families: readonly Family[]): Responses {
  if (families.length === 0) return data;
  const seats = new Map(
    families.flatMap(({ members, weights }, family) =>
      members.map((member, at) => [member, { family, weight: weights[at] }] as const),
    ),
  );
  const list = { respondent: [] as number[], item: [] as number[], label: [] as number[] };
  for (let item = 0; item < data.items.length; item++) {
    const add = (respondent: number, label: number): void => {
      list.respondent.push(respondent);
      list.item.push(item);
      list.label.push(label);
    };
    const ballots = new Map<number, number[]>();
    forEachInLine(data.byItem, item, (respondent, label) => {
      const seat = seats.get(respondent);
      if (seat === undefined) {
        add(respondent, label);
        return;
      }
      const votes = ballots.get(seat.family) ?? new Array<number>(data.byItem.labels).fill(0);
      votes[label] += seat.weight;
      ballots.set(seat.family, votes);
    });
    for (const [family, votes] of ballots)
      add(families[family].members[0], votes.indexOf(Math.max(...votes)));
  }
  return { ...data, ...createResponses(data, list, data.warnings) };
}
