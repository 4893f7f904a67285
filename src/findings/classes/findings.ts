/** The classes of a fit, and the signs that there are too many or too few. */
import { counted, listed, quote } from '../../data/phrases.js';
import { choicesOf, type Responses } from '../../data/responses.js';
import { familyWiseScore } from '../../diagnostics/thresholds.js';
import { isIdentified } from '../../estimators/classes/identification.js';
import { likeliest, mean } from '../../math/vectors.js';
import { wilsonInterval } from '../../math/wilson.js';
import type { Warning } from '../../platform/errors.js';
import type { Evidence } from '../assemble.js';
import { figure, fixedAt } from '../estimates.js';
import type { Estimate, ModelResult } from '../result.js';
import { dependentPairs } from './dependence.js';
import { isGraded, membershipOf, type ClassResult } from './result.js';

/** A class whose members add up to fewer than this may hold only odd responses. */
const FEWEST_MEMBERS = 3;
/** Of z scores. It is well over 1, since a surplus class is fitted to the very noise that they measure. */
const CLEAR_MEAN_SQUARE = 3.5;
const MOST_NAMED = 3;

/** A chance this near to 0 or 1 is on the boundary. */
const BOUNDARY = 1e-5;
const NO_ERRORS = { sd: null, lower: null, median: null, upper: null };

export function addClassFindings(plain: ModelResult, { model: { data } }: Evidence): void {
  const result = plain as ClassResult;
  const shares = (result.parameters.share ?? [fixedAt(1)]) as Estimate[];
  result.identified = isIdentified(data, shares.length, Number(isGraded(result)));
  if (result.method === 'em') {
    const profiles = result.items.flatMap(({ profile }) =>
      profile.flatMap(Object.values<Estimate>),
    );
    for (const own of [...shares, ...profiles]) {
      const { mean: chance, sd } = own;
      const hasErrors = chance * (1 - chance) >= BOUNDARY;
      if (sd) Object.assign(own, hasErrors ? wilsonInterval(chance, sd) : NO_ERRORS);
    }
  }
  for (const own of result.respondents) {
    if (shares.length === 1) own.classProbabilities = [1];
    own.likeliestClass = own.responses > 0 ? likeliest(membershipOf(own)) + 1 : null;
  }
  const memberships = result.respondents.filter(({ responses }) => responses > 0).map(membershipOf);
  result.separation = figure(1 - mean(memberships.map(entropyOf)) / Math.log(shares.length));
  result.classes = shares.map((share, each) => {
    const members = memberships.filter((own) => likeliest(own) === each);
    return {
      share,
      respondents: members.length,
      meanMembership: figure(mean(members.map((own) => own[each]))),
      items: result.items.map(({ id, profile }, item) => ({
        id,
        probabilities: Object.fromEntries(
          choicesOf(data, item).map((label) => [label, profile[each][label]]),
        ),
      })),
    };
  });
  result.warnings.push(
    ...(result.identified ? surplusClasses(result, shares) : [notIdentified(result, data)]),
    ...dependentItems(result, data, shares),
  );
  if (!result.identified) withhold(result);
}

/** All that tells of one class or another would be one solution of many. */
function withhold(result: ClassResult): void {
  const unknown = { share: null, respondents: null, meanMembership: null };
  result.classes = result.classes.map(() => ({ ...unknown, items: [] }));
  result.separation = null;
  for (const name of Object.keys(result.parameters)) result.parameters[name] = null;
  for (const item of result.items) item.profile = [];
  const list = isGraded(result) ? 'membership' : 'classProbabilities';
  for (const own of result.respondents) Object.assign(own, { likeliestClass: null, [list]: [] });
}

function entropyOf(chances: readonly number[]): number {
  return chances.reduce((sum, chance) => sum - (chance > 0 ? chance * Math.log(chance) : 0), 0);
}

function notIdentified(result: ClassResult, data: Responses): Warning {
  const { length } = result.classes;
  let most = length - 1;
  while (!isIdentified(data, most, Number(isGraded(result)))) most--;
  const message =
    `${length} classes are not identified: other shares and profiles fit just as well, however many respondents there are. ` +
    `These items can identify ${most > 1 ? `at most ${most} classes` : 'no classes; that takes at least 3 responses from each respondent, or 4 under gom'}.`;
  return { code: 'not-identified', message };
}

function surplusClasses(result: ClassResult, shares: readonly Estimate[]): Warning[] {
  const members = shares.map((_, each) =>
    result.respondents.reduce((sum, own) => sum + (own.responses && membershipOf(own)[each]), 0),
  );
  return shares.slice(1).flatMap((_, earlier): Warning[] => {
    const each = earlier + 1;
    const subject = `Class ${each + 1}`;
    if (result.classes[each].respondents === 0 || members[each] < FEWEST_MEMBERS) {
      const message = `${subject} has next to no members, so its profile says little.`;
      return [{ code: 'empty-class', message }];
    }
    const twin = members.findIndex((_own, other) => !doDiffer(result, members, each, other));
    const message = `Classes ${twin + 1} and ${each + 1} differ by no more than their errors allow, so they may be one, and the data cannot say how it is split.`;
    return twin >= 0 && twin < each ? [{ code: 'same-classes', message }] : [];
  });
}

/** Much on one label, or somewhat on many. No error counts as less than if the members were known. */
function doDiffer(
  { items, data }: ClassResult,
  members: readonly number[],
  ...pair: [number, number]
): boolean {
  const squares = items.flatMap(({ profile, responses, choices }) => {
    const labels = choices ?? data.labels;
    return labels.slice(Number(labels.length === 2)).map((label) => {
      const [first, second] = pair.map((each) => {
        const { mean: chance, sd } = profile[each][label];
        const trials = (members[each] * responses) / data.respondents;
        const shrunk = (chance * trials + 1) / (trials + 2);
        const variance = Math.max((sd ?? 0) ** 2, (shrunk * (1 - shrunk)) / (trials + 2));
        return { chance, variance };
      });
      return (first.chance - second.chance) ** 2 / (first.variance + second.variance);
    });
  });
  const limit = familyWiseScore(squares.length) ** 2;
  return squares.some((square) => square > limit) || mean(squares) > CLEAR_MEAN_SQUARE;
}

function dependentItems(
  result: ClassResult,
  data: Responses,
  shares: readonly Estimate[],
): Warning[] {
  const shapes = result.parameters.concentration as Estimate[] | undefined;
  // The chance that a respondent's second response comes from their first's class for that very reason.
  const loyalty = 1 / (1 + (shapes?.reduce((sum, shape) => sum + shape.mean, 0) ?? 0));
  const pairs = dependentPairs(data, (first, second) =>
    data.labels.map((own) =>
      data.labels.map((other) => {
        const meanOf = (chanceIn: (each: number) => number): number =>
          shares.reduce((sum, share, each) => sum + share.mean * chanceIn(each), 0);
        const left = (each: number): number => result.items[first].profile[each][own].mean;
        const right = (each: number): number => result.items[second].profile[each][other].mean;
        const together = meanOf((each) => left(each) * right(each));
        return loyalty * together + (1 - loyalty) * meanOf(left) * meanOf(right);
      }),
    ),
  );
  if (pairs.length === 0) return [];
  const named = pairs
    .slice(0, MOST_NAMED)
    .map((pair) => pair.map((item) => quote(data.items[item])).join(' with '));
  const message =
    `The classes do not explain how ${counted(pairs.length, 'pair')} of items ${pairs.length > 1 ? 'go' : 'goes'} together` +
    `${pairs.length > MOST_NAMED ? ', most of all' : ':'} ${listed(named, 'and')}. There may be more classes, or items that ask the same thing.`;
  return [{ code: 'dependent-items', message }];
}
