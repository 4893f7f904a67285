/** Doubts that there is one consensus to find. They rest on the responses, and not on the fit. */
import { forEachInLine, kindOf, type Responses } from '../../data/responses.js';
import { groupBy } from '../../math/group-by.js';
import { correlation } from '../../math/vectors.js';
import { findRaters, standardScores } from '../../models/ratings/pivot.js';
import type { ModelFit } from '../fit.js';
import type { Doubt } from '../trust/doubt.js';
import { rivalCamps } from '../trust/key.js';
import { INSPECT, modelOf } from '../trust/remedies.js';
import { names } from '../wording/phrases.js';

/** A camp has this many members and this share of the respondents, and its truths correlate under this with any other's. */
const CAMP = { members: 3, share: 0.1, correlation: 0.6 };

/** Different numbers. Two respondents do not match on so many by chance. */
const FEWEST_TO_COPY = 8;

/** In standard errors. */
const CLEAR_AGREEMENT = 3;

const NO_INFORMATION: Doubt = {
  code: 'no-information',
  about: 'data',
  isDecisive: true,
  message:
    'The responses say nothing about a consensus: respondents order the items no more alike than they would by chance.',
  remedy: INSPECT,
};

export function doubtConsensus(fit: ModelFit): Doubt[] {
  const { data, result } = fit;
  const copies = findCopies(data).map((own) =>
    own.map((respondent) => result.respondents[respondent]),
  );
  if (copies.length > 0) return [doubtOfCopies(copies)];
  const count = result.cultures?.length ?? 1;
  const camps = data.groups ? [] : findCamps(fit, count + 1);
  if (camps.length > count)
    return [rivalCamps(fit, ...(camps.slice(-2).map(names) as [string, string]))];
  const ofRespondent = data.groups?.ofRespondent ?? [];
  return camps.length < 2 && !(agreement(data, ofRespondent) > CLEAR_AGREEMENT)
    ? [NO_INFORMATION]
    : [];
}

/** Sets of respondents who gave the same varied numbers, where most gave others. */
export function findCopies(data: Responses): number[][] {
  if (kindOf(data) !== 'numbers') return [];
  const { starts, others, numbers = new Float64Array() } = data.byRespondent;
  const rowOf = (values: Float64Array | Uint32Array, row: number): number[] => [
    ...values.subarray(starts[row], starts[row + 1]),
  ];
  const varied = [...data.respondents.keys()].filter(
    (row) => new Set(rowOf(numbers, row)).size >= FEWEST_TO_COPY,
  );
  const sets = [
    ...groupBy(varied, (row) => [rowOf(others, row), rowOf(numbers, row)].join()).values(),
  ];
  return sets.filter(({ length }) => length > 1 && length < data.respondents.length / 2);
}

function doubtOfCopies(sets: readonly (readonly { id: string }[])[]): Doubt {
  const spare = sets.flatMap((own) => own.slice(1));
  return {
    ...{ code: 'copied-numbers', about: 'data', isDecisive: true },
    message: `The numbers of ${names(sets[0])} are the same throughout, so the model takes them for faultless.`,
    remedy: {
      advice: `Unless each knew every answer, leave out ${names(spare)} with --exclude.`,
      options: (asked) => ({
        ...modelOf(asked),
        exclude: [asked.exclude ?? [], spare.map(({ id }) => id)].flat(),
      }),
    },
  };
}

/** The members of each that is large enough, and unlike the larger ones. */
function findCamps({ data, result }: ModelFit, most: number): { id: string }[][] {
  const partition = findRaters(data, most, result.seed);
  const fewest = Math.max(CAMP.members, (2 * CAMP.share * data.respondents.length) / most);
  const large = partition.bySize().filter((camp) => partition.sizes[camp] >= fewest);
  const isLike = (first: number, second: number): boolean =>
    !(correlation(partition.truths(first), partition.truths(second)) < CAMP.correlation);
  return large
    .filter((camp, at) => !large.slice(0, at).some((other) => isLike(camp, other)))
    .map((camp) =>
      result.respondents.filter((_, respondent) => partition.cultureOf[respondent] === camp),
    );
}

/** The products of the standard scores that two members of a group gave one item, over their sum's standard error. */
function agreement(data: Responses, groupOf: ArrayLike<number>): number {
  const { length } = data.items;
  const rows = standardScores(data);
  const [sums, squares] = [0, 1].map(
    () => new Float64Array(length * (data.groups?.names.length ?? 1)),
  );
  let [products, variance] = [0, 0];
  for (let respondent = 0; respondent < rows.count; respondent++)
    forEachInLine(rows, respondent, (item, _, score = 0) => {
      const at = (data.groups ? groupOf[respondent] : 0) * length + item;
      products += score * sums[at];
      variance += score ** 2 * squares[at];
      sums[at] += score;
      squares[at] += score ** 2;
    });
  return products / Math.sqrt(variance);
}
