/**
 * Respondents who share their errors count as one. A family's answers stand in its first member's row,
 * and its other members' rows are empty, so every respondent keeps their place.
 */
import { mean } from '../math/vectors.js';
import { createResponses, forEachInLine, type Responses } from './responses.js';

export interface Family {
  /** Respondents, in the order of the file. */
  readonly members: readonly number[];
  /** For each, what a response adds to the log odds that it is the family's answer. */
  readonly weights: readonly number[];
  /** Whether the user named all of them. */
  readonly isDeclared: boolean;
}

/** Two groups, of which one is a family. The likelier comes first. */
export interface Undecided {
  readonly groups: readonly (readonly number[])[];
  /** The items whose answers would best tell which. */
  readonly items: readonly number[];
}

export interface Families {
  readonly merged: readonly Family[];
  /** Those that were found, but that the user would have counted apart. */
  readonly noted: readonly (readonly number[])[];
  readonly undecided: Undecided | null;
  /** The responses before any were merged. */
  readonly given: Pick<Responses, 'respondents' | 'count' | 'byRespondent' | 'byItem'>;
}

/** A family's answer is the weighted vote of the members who gave one, and its covariates are their mean. */
export function mergeFamilies(
  data: Responses,
  merged: readonly Family[],
  others: Pick<Families, 'noted' | 'undecided'> = { noted: [], undecided: null },
): Responses {
  const { respondents, count, byRespondent, byItem } = data;
  const families = { merged, ...others, given: { respondents, count, byRespondent, byItem } };
  if (merged.length === 0) return { ...data, families };

  const seats = new Map(
    merged.flatMap(({ members, weights }) =>
      members.map((member, at) => [member, { row: members[0], weight: weights[at] }] as const),
    ),
  );
  const list = { respondent: [] as number[], item: [] as number[], label: [] as number[] };
  for (let item = 0; item < byItem.count; item++) {
    const add = (respondent: number, label: number): void => {
      list.respondent.push(respondent);
      list.item.push(item);
      list.label.push(label);
    };
    const ballots = new Map<number, number[]>();
    forEachInLine(byItem, item, (respondent, label) => {
      const seat = seats.get(respondent);
      if (seat) {
        const votes = ballots.get(seat.row) ?? new Array<number>(byItem.labels).fill(0);
        votes[label] += seat.weight;
        ballots.set(seat.row, votes);
      } else add(respondent, label);
    });
    for (const [row, votes] of ballots) add(row, votes.indexOf(Math.max(...votes)));
  }
  const names = respondents.map((id, row) =>
    seats.get(row)?.row === row ? `${id} and family` : id,
  );
  const lines = createResponses({ ...data, respondents: names }, list, data.warnings);
  const covariates = data.covariates?.map((covariate) => {
    const values = covariate.values.slice();
    for (const { members } of merged)
      values[members[0]] = mean(members.map((member) => covariate.values[member]));
    return { ...covariate, values };
  });
  return { ...data, ...lines, covariates, families };
}

/** With each member's own responses. */
export function asGiven({ families, ...data }: Responses): Responses {
  return { ...data, ...families?.given };
}
