/** Decides the two labels, and which counts as Yes, from the values found among the responses. */
import { InputError, type Warning } from '../platform/errors.js';
import type { Purpose, ReadOptions } from './options.js';
import { counted, quote, quoteSome } from './phrases.js';
import { AmbiguityError } from './reading/ambiguity.js';
import { NO, YES } from './responses.js';
import { areNoAndYes, meansDontKnow, oppositeOf, poleOf, sameMeaning, valueKey } from './values.js';

/** One way in which a response was written. A blank is one only under `--blank-is no`. */
export interface Spelling {
  readonly text: string;
  readonly key: string;
  /** Where it first stands. */
  readonly place: string;
  /** Further advice, should it prove to be no response. */
  readonly hint: string;
  count: number;
}

/** A response is held in a byte, as the index of its spelling. */
export const MOST_SPELLINGS = 256;

export interface Labelling {
  readonly labels: string[];
  /** For each label, its spellings, commonest first. */
  readonly spellings: Spelling[][];
  readonly warnings: Warning[];
}

/** Spellings with one meaning, commonest first. */
type Value = Spelling[];

const NEGATIONS = /^(not?[ _-]?|non[ _-]?|dis|un|i[nmrl])/;

/** @param blanks How many blank cells were read as missing. */
export function chooseLabels(
  spellings: readonly Spelling[],
  blanks: number,
  options: ReadOptions & Purpose,
): Labelling {
  const warnings: Warning[] = [];
  const values = groupByMeaning(spellings.filter(({ text }) => text !== ''));
  const sides = options.yes
    ? splitAsTold(values, options.yes.map(String), warnings)
    : splitByMeaning(values, options, warnings);
  if (values.length === 1 && sides[YES].length === 1 && blanks > 0 && !options.blankIs)
    warnings.push(onlyMarks(values[0][0], blanks));
  warnings.push(...values.flatMap(mixedSpellings));

  const [no, yes] = sides.map((side) => side.map(([{ text }]) => text).join('|'));
  const grouped = sides.map((side) => side.flat());
  grouped[NO].push(...spellings.filter(({ text }) => text === ''));
  const labels = [
    no || (oppositeOf(yes) ?? (yes ? `not ${yes}` : '0')),
    yes || (options.yes?.join('|') ?? oppositeOf(no) ?? '1'),
  ];
  return { labels, spellings: grouped, warnings };
}

function total(value: Value): number {
  return value.reduce((sum, { count }) => sum + count, 0);
}

/** Commonest first; of two as common, the likelier label. */
export function groupByMeaning(spellings: readonly Spelling[], isSame = sameMeaning): Value[] {
  const values: Value[] = [];
  for (const spelling of spellings.toSorted((a, b) => b.count - a.count)) {
    const value = values.find((group) => group.every(({ key }) => isSame(key, spelling.key)));
    if (value) value.push(spelling);
    else values.push([spelling]);
  }
  return values.sort((a, b) => total(b) - total(a));
}

function splitAsTold(values: Value[], yes: string[], warnings: Warning[]): Value[][] {
  const keys = yes.map(valueKey);
  const isYes = ([{ key }]: Value): boolean => keys.some((told) => sameMeaning(told, key));
  const sides = [values.filter((value) => !isYes(value)), values.filter(isYes)];
  const others = quoteSome(sides[NO].map(([{ text }]) => text));
  if (sides[NO].length > 1) {
    if (sides[YES].length === 0)
      throw new InputError(`--yes names ${quoteSome(yes)}, but the responses are ${others}.`);
    warnings.push({
      code: 'values-merged',
      message: `These all count as No: ${others}. If one is not an answer, name it in --missing or --dont-know.`,
    });
  }
  return sides;
}

function splitByMeaning(
  values: Value[],
  options: ReadOptions & Purpose,
  warnings: Warning[],
): Value[][] {
  if (values.length > 2) throw thirdValue(values, options);
  if (values.length < 2)
    return poleOf(values.at(0)?.[0].key ?? '') === NO ? [values, []] : [[], values];

  const [no, yes] = values.toSorted(([a], [b]) => compareAsYes(a.key, b.key));
  if (!areNoAndYes(no[0].key, yes[0].key)) {
    const choice = `${quote(yes[0].text)} counts as Yes, and ${quote(no[0].text)} as No`;
    // Blanks are about to join one side, so here the choice would change the answers.
    if (options.blankIs === 'no' && poleOf(no[0].key) !== NO)
      throw new InputError(
        `The responses are ${quote(no[0].text)} (${no[0].place}) and ${quote(yes[0].text)}, ` +
          'and --blank-is no needs to know which is Yes. Name it with --yes.',
      );
    warnings.push({ code: 'yes-assumed', message: `${choice}. Use --yes to choose.` });
  }
  return [[no], [yes]];
}

/** Orders two keys as No, then Yes, by nothing that depends on the order of the rows. */
function compareAsYes(first: string, second: string): number {
  const lean = (key: string, other: string): number =>
    poleOf(key) ?? (key.replace(NEGATIONS, '') === other ? NO : 0.5);
  return (
    Number(areNoAndYes(second, first)) - Number(areNoAndYes(first, second)) ||
    lean(first, second) - lean(second, first) ||
    Number(first) - Number(second) ||
    (first < second ? -1 : 1)
  );
}

function thirdValue(values: Value[], { areMarks }: Purpose): InputError {
  // A yes/no pair is the two labels, even where a code for "don't know" outnumbers one of them.
  const pair = [NO, YES].flatMap((pole) =>
    values.filter(([{ key }]) => poleOf(key) === pole).slice(0, 1),
  );
  const labels = pair.length === 2 ? pair : values.slice(0, 2);
  const [third, ...more] = values.filter((value) => !labels.includes(value));
  const [{ text, key, place, hint }] = third;
  const others = more.length > 0 ? ` There is also ${quoteSome(more.map(([v]) => v.text))}.` : '';
  const fault =
    `${place}: ${quote(text)} is a third value, beside ${quote(labels[0][0].text)} and ` +
    `${quote(labels[1][0].text)}; it is in ${counted(total(third), 'cell')}.${others}`;
  const yesNo =
    `correct it, use --missing ${quote(text)} if it means no response or --dont-know ` +
    `${quote(text)} if it means that, or list the values that count as Yes with --yes.${hint}`;
  if (!areMarks && values.every(([each]) => /^-?\d{1,3}$/.test(each.key)))
    return new AmbiguityError(
      `${fault} Small whole numbers could be ratings or codes`,
      [
        ['they are ratings', { ordinal: true }],
        ['they are codes', { multipleChoice: true }],
        ['they are ranks', { ranked: true }],
        ['they are amounts', { continuous: true }],
      ],
      ` For yes/no responses, ${yesNo}`,
    );
  if (!areMarks && (more.length > 0 || !meansDontKnow(key)))
    return new AmbiguityError(
      `${fault} They could be of several kinds`,
      [
        ['each value is a choice', { multipleChoice: true }],
        ['each is a level', { ordinal: true }],
        ['they are items in order', { ranked: true }],
      ],
      ` For yes/no responses, ${yesNo}`,
    );
  const remedy = areMarks
    ? `If these are raw choices, give --key to mark them; if they are levels, use --model graded or gpcm. Otherwise correct it, or use --missing ${quote(text)} if it means no response.${hint}`
    : `Use --dont-know ${quote(text)}; or --missing ${quote(text)} to leave those out, which flatters whoever abstains.`;
  return new InputError(`${fault} ${remedy}`);
}

function onlyMarks({ text, key, place }: Spelling, blanks: number): Warning {
  const message =
    `Every response is ${quote(text)}, and ${counted(blanks, 'cell')} left blank. ` +
    'If a blank means No, as with checkboxes, use --blank-is no; if not, --blank-is missing.';
  if (poleOf(key) === undefined) throw new InputError(`${place}: ${message}`);
  return { code: 'blanks-may-be-no', message };
}

function mixedSpellings([usual, ...others]: Value): Warning[] {
  const unusual = others.find(({ key }) => key[0] !== usual.key[0]);
  if (!unusual) return [];
  const message =
    `${unusual.place}: ${quote(unusual.text)} was read as ${quote(usual.text)} ` +
    `(${counted(unusual.count, 'cell')}). If it is not a response, use --missing or --items.`;
  return [{ code: 'mixed-spellings', message }];
}
