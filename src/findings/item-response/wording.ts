/** What is said of a test, on a terminal and in a report alike. */
import { fixed, percent } from '../../data/figures.js';
import { counted, grouped, listed, quote } from '../../data/phrases.js';
import type { Warning } from '../../platform/errors.js';
import type { ItemFlag } from '../predictive/result.js';
import type { Finding } from '../wording/finding.js';
import { named, sentences } from '../wording/phrases.js';
import { naming } from './findings.js';
import type { ItemResponseItem, ItemResponseResult, TestFit } from './result.js';

const MOST_MISKEYS = 5;
/** The standard error that goes with a reliability of 0.8, where abilities have a spread of 1. */
const FAIR_ERROR = 0.45;

export function flagged({ items }: ItemResponseResult, flag: ItemFlag): ItemResponseItem[] {
  return items.filter(({ flags }) => flags.includes(flag));
}

export function keyWarnings(result: ItemResponseResult): Warning[] {
  const miskeyed = flagged(result, 'miskeyed');
  const cases = miskeyed.slice(0, MOST_MISKEYS).map(({ id, fit }) => {
    const share = fit?.choices?.find(({ choice }) => choice === fit.likelyKey)?.share ?? 0;
    return `${quote(id)} has the key ${quote(fit?.key ?? '')}, but ${quote(fit?.likelyKey ?? '')} looks right (${percent(share)} chose it)`;
  });
  const more =
    miskeyed.length > cases.length ? `; and ${grouped(miskeyed.length - cases.length)} more` : '';
  const message = `${counted(miskeyed.length, 'item')} may be miskeyed, by what abler respondents chose: ${cases.join('; ')}${more}.`;
  const cause = result.data.multipleChoice ? 'worded the other way round' : 'miskeyed';
  const hint =
    !result.data.multipleChoice &&
    !result.items[0].fit?.key &&
    'With the raw choices, --key names the one that looks right.';
  return [
    ...(miskeyed.length > 0 ? [{ code: 'miskeyed-item', message }] : []),
    ...naming(
      'reversed-item',
      flagged(result, 'reversed'),
      'item',
      'had lower scores from abler respondents',
      sentences(`Such an item may be ${cause}.`, hint),
    ),
    ...naming(
      'flat-item',
      flagged(result, 'flat'),
      'item',
      'hardly rose with ability',
      sentences(
        `Such an item may measure something else${result.data.multipleChoice ? '' : ', or be miskeyed'}.`,
        hint,
      ),
    ),
  ];
}

export function precisionFinding({ reliability, abilities, information }: TestFit): Finding {
  const errors = information.map((each) => 1 / Math.sqrt(each));
  const best = errors.indexOf(Math.min(...errors));
  const fair = abilities.filter((_, at) => errors[at] <= FAIR_ERROR);
  return {
    question: 'How well does the test measure?',
    answer: `Its reliability is ${fixed(reliability, 2)}.`,
    detail: sentences(
      `It tells most at an ability of ${fixed(abilities[best], 1)}, where the standard error is ${fixed(errors[best], 2)}.`,
      fair.length > 1 &&
        `That error is under ${FAIR_ERROR} from ${fixed(fair[0], 1)} to ${fixed(fair.at(-1), 1)}.`,
    ),
    explanation:
      'Reliability is the share of the abilities’ variance that their estimates have. The standard error is that of someone who answers every item.',
  };
}

export function dimensionText({ secondDimension }: TestFit): string {
  if (secondDimension === null) return '';
  const [one, other] = secondDimension.items
    .toSorted((first, second) => second.length - first.length)
    .map((ids) =>
      ids.length > 0
        ? named(
            ids.map((id) => ({ id })),
            'item',
          )
        : 'the rest',
    );
  return `The test seems to measure more than one thing: the residuals set ${one} against ${other}.`;
}

export function dependenceFinding(test: TestFit): Finding {
  const {
    pairsTested,
    dependentPairs: { length },
    secondDimension,
  } = test;
  const question = 'Are the items independent, given the ability?';
  if (pairsTested === 0)
    return { question, answer: 'Unknown.', detail: 'No two items share enough respondents.' };
  const pairs = `of ${counted(pairsTested, 'pair')} ${length > 1 ? 'have' : 'has'} more in common than that.`;
  return {
    question,
    answer: length > 0 || secondDimension ? 'No.' : 'Yes.',
    detail: sentences(
      dimensionText(test),
      (length > 0 || !secondDimension) && `${length > 0 ? grouped(length) : 'None'} ${pairs}`,
    ),
    explanation:
      length > 0
        ? 'Such items may share a passage, or give each other away. They count twice, so the reliability is too high.'
        : undefined,
  };
}

export function groupFinding(result: ItemResponseResult, groups: readonly string[]): Finding {
  const question = 'Does each item work alike in every group?';
  const [differing, tested] = [flagged(result, 'dif'), result.items.filter(({ fit }) => fit?.dif)];
  if (tested.length === 0)
    return { question, answer: 'Unknown.', detail: 'The groups are too small to tell.' };
  const compared = groups.filter((_, group) =>
    tested.some(({ fit }) => typeof fit?.dif?.shifts[group] === 'number'),
  );
  const small = groups.filter((group) => !compared.includes(group));
  const among = `among equally able respondents of ${compared.length > 3 ? `${compared.length} groups` : listed(compared.map(quote), 'and')}`;
  const rest = small.length > 0 && `Too few are in ${listed(small.map(quote), 'or')} to tell.`;
  return differing.length === 0
    ? {
        question,
        answer: rest ? 'In part.' : 'Yes.',
        detail: sentences(
          `None of ${counted(tested.length, 'item')} differs clearly ${among}.`,
          rest,
        ),
      }
    : {
        question,
        answer: 'No.',
        detail: sentences(`The scores on ${named(differing, 'item')} differ ${among}.`, rest),
      };
}

export const ITEM_FIT_MEANING =
  'r is the item’s correlation with the ability that the other items give. Infit and outfit are 1 for responses as noisy as the model expects. ' +
  'A small p, of S-X², means that the item fits badly at some sum scores.';
