/** Responses with families planted among independent respondents. */
import { createResponses, type Responses } from '../../src/data/responses.js';
import { randomStream } from '../../src/math/random.js';

/** Each rate is that of repeating the answer above, and not guessing. */
export interface Planting {
  readonly items: number;
  readonly labels: number;
  /** Members, the family's rate on the key, and the members' on the family. */
  readonly families: readonly (readonly [members: number, rate: number, fidelity: number])[];
  /** Independent respondents who answer as many items as the families' members do. */
  readonly judges: readonly number[];
  /** Independent respondents with rates from 0.2 to 0.7, and the share of items that each answers. */
  readonly crowd?: readonly [workers: number, density: number];
  /** The share of items that a member or a judge answers. */
  readonly density?: number;
  /** Whether some items are harder than others, for families, judges and crowd alike. */
  readonly isUneven?: boolean;
}

export interface Planted {
  readonly data: Responses;
  readonly key: number[];
  /** As places among the respondents, who are shuffled. */
  readonly families: number[][];
}

export function plantFamilies(planting: Planting, seed: number): Planted {
  const { items, labels, judges, crowd = [0, 0], density = 1, isUneven } = planting;
  const random = randomStream(String(seed), 'planted families');
  const guess = (): number => Math.floor(random() * labels);
  const key = Array.from({ length: items }, guess);
  const odds = key.map(() => (isUneven ? 1 / random() - 1 : 1));
  const follow = (answers: number[], rate: number): number[] =>
    answers.map((answer, item) => {
      const against = (1 - rate) * (answers === key ? odds[item] : 1);
      return random() * (rate + against) < rate ? answer : guess();
    });

  const rows = [
    ...planting.families.flatMap(([members, rate, fidelity], family) => {
      const shared = follow(key, rate);
      return Array.from({ length: members }, () => ({
        family,
        density,
        answers: follow(shared, fidelity),
      }));
    }),
    ...judges.map((rate) => ({ family: -1, density, answers: follow(key, rate) })),
    ...Array.from({ length: crowd[0] }, () => ({
      family: -1,
      density: crowd[1],
      answers: follow(key, 0.2 + 0.5 * random()),
    })),
  ]
    .map((row) => ({ ...row, place: random() }))
    .sort((first, second) => first.place - second.place);

  const list = { respondent: [] as number[], item: [] as number[], label: [] as number[] };
  rows.forEach((row, respondent) => {
    row.answers.forEach((label, item) => {
      if (random() > row.density) return;
      list.respondent.push(respondent);
      list.item.push(item);
      list.label.push(label);
    });
  });
  const named = (prefix: string, length: number): string[] =>
    Array.from({ length }, (_, index) => `${prefix}${index + 1}`);
  const names = {
    respondents: named('r', rows.length),
    items: named('q', items),
    labels: named('', labels),
  };
  return {
    data: { ...createResponses(names, list), multipleChoice: labels > 2 },
    key,
    families: planting.families
      .map((_, family) => [...rows.keys()].filter((row) => rows[row].family === family))
      .sort((first, second) => first[0] - second[0]),
  };
}
