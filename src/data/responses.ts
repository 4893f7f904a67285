import type { Warning } from '../platform/errors.js';
import { sharedArray } from '../platform/shared-memory.js';
import type { Covariate } from './covariates.js';
import type { Families } from './families.js';
import type { Source } from './source.js';

/**
 * The responses seen from one side: a line is a respondent's row or an item's column.
 *
 * Line `l`'s responses with label `x` are `others[starts[l * labels + x]]` up to, but not
 * including, `others[starts[l * labels + x + 1]]`, in ascending order. Grouping by label means
 * that no kernel branches on a response, and that counts by label cost nothing.
 */
export interface Lines {
  readonly count: number;
  readonly labels: number;
  readonly starts: Uint32Array;
  /** For each response, its index on the other side. */
  readonly others: Uint32Array;
  /** The responses themselves, if they are numbers. They then count as having one label. */
  readonly numbers?: Float64Array;
}

/**
 * Who gave which answer to what. Memory grows with the responses, not respondents × items.
 *
 * Get one from `readResponses` or `simulate`. How it holds the responses is private, and may change.
 */
export interface Responses {
  readonly respondents: readonly string[];
  readonly items: readonly string[];
  /** For yes/no data: No, then Yes. Levels are in order, and numbers have none. */
  readonly labels: readonly string[];
  readonly count: number;
  /** @internal Private: it may change in any release. */
  readonly byRespondent: Lines;
  /** @internal Private: it may change in any release. */
  readonly byItem: Lines;
  /** The labels are choices, even if there are only two: none of them is Yes. */
  readonly multipleChoice?: boolean;
  /** The labels are levels, lowest first. */
  readonly ordinal?: boolean;
  /** The numbers are ranks: 1 + the count of the respondent's items that are ahead. */
  readonly ranked?: boolean;
  /** @internal What ability is regressed on. */
  readonly covariates?: readonly Covariate[];
  /** @internal Those that `keep` names, by respondent. */
  readonly keptColumns?: readonly { readonly name: string; readonly texts: readonly string[] }[];
  /** The response that means "don't know". It is no label: in each line it comes after them all. */
  readonly dontKnow?: string;
  /** @internal Private too. For each item, a bit for each label that it offers. Absent if all offer every one. */
  readonly choices?: Uint32Array;
  /** @internal Where the responses are marks that a key gave: the choices that they were given for. */
  readonly marking?: Marking;
  /** Cultures that are known in advance. */
  readonly groups?: Groups;
  /** @internal Where respondents were found or declared to share their errors. */
  readonly families?: Families;
  /** What reading had to say about the data. */
  readonly warnings: readonly Warning[];
  /** Each item's wording, where a survey export has it. */
  readonly itemTexts?: readonly string[];
  /** @internal The columns of a wide file that hold no responses, by respondent. They are never saved. */
  readonly otherColumns?: ReadonlyMap<string, readonly string[]>;
  /** What was read and how, if the responses came from files. */
  readonly source?: Source;
}

export interface Marking extends Pick<Responses, 'labels'> {
  readonly byItem: Lines;
  /** For each item, an index into `labels`. */
  readonly key: Int8Array;
}

export interface Groups {
  readonly names: readonly string[];
  /** For each respondent, an index into `names`. */
  readonly ofRespondent: Uint8Array;
}

/** Responses in any order, as parallel lists of indices. */
export interface ResponseList {
  readonly respondent: ArrayLike<number>;
  readonly item: ArrayLike<number>;
  /** Where there are no labels, the number itself. */
  readonly label: ArrayLike<number>;
}

export const NO = 0;
export const YES = 1;

/** An item's choices are the bits of one word. */
export const MOST_LABELS = 32;
export const MOST_GROUPS = 32;

export function createResponses(
  names: Pick<Responses, 'respondents' | 'items' | 'labels' | 'dontKnow'>,
  list: ResponseList,
  warnings: readonly Warning[] = [],
): Responses {
  const { respondents, items, labels, dontKnow } = names;
  const areNumbers = hasNumbers(names);
  const kinds = areNumbers ? 1 : responseNames(names).length;
  const count = list.label.length;
  const given = inLines(list, respondents.length, kinds, areNumbers);
  // Transposing sorts, so a result never depends on the order of a file's rows.
  const byItem = transpose(given, items.length);
  const byRespondent = ascends(given) ? given : transpose(byItem, respondents.length);
  const data = { respondents, items, labels, count, byRespondent, byItem, warnings };
  return dontKnow === undefined ? data : { ...data, dontKnow };
}

/** `groupLines` by respondent, without a call for each response. */
function inLines(
  { respondent, item, label }: ResponseList,
  count: number,
  labels: number,
  areNumbers: boolean,
): Lines {
  const starts = sharedArray(Uint32Array, count * labels + 1);
  for (let at = 0; at < label.length; at++)
    starts[respondent[at] * labels + (areNumbers ? 0 : label[at]) + 1]++;
  for (let group = 1; group < starts.length; group++) starts[group] += starts[group - 1];
  const [others, next] = [sharedArray(Uint32Array, label.length), starts.slice()];
  const numbers = areNumbers ? sharedArray(Float64Array, label.length) : undefined;
  for (let at = 0; at < label.length; at++) {
    const to = next[respondent[at] * labels + (numbers ? 0 : label[at])]++;
    others[to] = item[at];
    if (numbers) numbers[to] = label[at];
  }
  return { count, labels, starts, others, ...(numbers && { numbers }) };
}

function ascends({ starts, others }: Lines): boolean {
  for (let group = 1; group < starts.length; group++)
    for (let at = starts[group - 1] + 1; at < starts[group]; at++)
      if (others[at] < others[at - 1]) return false;
  return true;
}

export function hasNumbers({ labels }: Pick<Responses, 'labels'>): boolean {
  return labels.length === 0;
}

export type ResponseKind = 'binary' | 'labels' | 'levels' | 'numbers' | 'ranks';

export function kindOf(data: Responses): ResponseKind {
  if (hasNumbers(data)) return data.ranked ? 'ranks' : 'numbers';
  if (data.ordinal) return 'levels';
  return data.multipleChoice ? 'labels' : 'binary';
}

export function offers(
  { choices }: Pick<Responses, 'choices'>,
  item: number,
  label: number,
): boolean {
  return choices === undefined || ((choices[item] >>> label) & 1) === 1;
}

/** The labels that an item offers, by index. */
export function levelsOf(data: Pick<Responses, 'labels' | 'choices'>, item: number): number[] {
  return [...data.labels.keys()].filter((label) => offers(data, item, label));
}

export function choicesOf(data: Pick<Responses, 'labels' | 'choices'>, item: number): string[] {
  return levelsOf(data, item).map((label) => data.labels[label]);
}

/** All that a response can be, as `Lines` number them: the labels, and then "don't know". */
export function responseNames({
  labels,
  dontKnow,
}: Pick<Responses, 'labels' | 'dontKnow'>): readonly string[] {
  return dontKnow === undefined ? labels : [...labels, dontKnow];
}

/** In the order of `byItem`. */
export function listResponses({
  labels,
  starts,
  others,
  numbers,
}: Omit<Lines, 'count'>): ResponseList {
  const item = new Uint32Array(others.length);
  const label = new Uint8Array(others.length);
  for (let group = 0; group + 1 < starts.length; group++) {
    item.fill(Math.floor(group / labels), starts[group], starts[group + 1]);
    label.fill(group % labels, starts[group], starts[group + 1]);
  }
  return { respondent: others, item, label: numbers ?? label };
}

/** For each respondent, by item: where the response is in the order of `byItem`. */
export function cellsByRespondent({ respondents, byItem }: Responses): Map<number, number>[] {
  const cells = respondents.map(() => new Map<number, number>());
  const { respondent, item } = listResponses(byItem);
  for (let cell = 0; cell < item.length; cell++) cells[respondent[cell]].set(item[cell], cell);
  return cells;
}

/** The same responses among more labels, or the same in another order. */
export function relabel(data: Responses, labels: readonly string[]): Responses {
  const names = { ...data, labels };
  const moved = responseNames(data).map((name) => responseNames(names).indexOf(name));
  const list = listResponses(data.byItem);
  const label = Uint8Array.from(list.label, (old) => moved[old]);
  const { source } = data;
  const choices = data.choices?.map((_, item) =>
    levelsOf(data, item).reduce((bits, old) => bits | (1 << moved[old]), 0),
  );
  const values = labels.map((name) => source?.values[data.labels.indexOf(name)] ?? []);
  return {
    ...names,
    ...createResponses(names, { ...list, label }, data.warnings),
    ...(source && { source: { ...source, values } }),
    ...(choices && { choices }),
  };
}

export function lineLength(lines: Lines, line: number): number {
  return lines.starts[(line + 1) * lines.labels] - lines.starts[line * lines.labels];
}

export function labelCount(lines: Lines, line: number, label: number): number {
  const group = line * lines.labels + label;
  return lines.starts[group + 1] - lines.starts[group];
}

/** `null` on a tie. */
export function majorityLabel({ labels, byItem }: Responses, item: number): number | null {
  let leader: number | null = null;
  for (let label = 0, most = 0; label < labels.length; label++) {
    const votes = labelCount(byItem, item, label);
    if (votes >= most) leader = votes > most ? label : null;
    most = Math.max(most, votes);
  }
  return leader;
}

export function forEachInLine(
  lines: Lines,
  line: number,
  visit: (other: number, label: number, number?: number) => void,
): void {
  for (let label = 0; label < lines.labels; label++) {
    const group = line * lines.labels + label;
    for (let index = lines.starts[group]; index < lines.starts[group + 1]; index++)
      visit(lines.others[index], label, lines.numbers?.[index]);
  }
}

type Visit = (line: number, other: number, label: number, number?: number) => void;

/** The same responses from the other side, whose lines then ascend. It is `groupLines` without a call for each. */
export function transpose(lines: Lines, count: number): Lines {
  const { labels, starts: old, others: units } = lines;
  const starts = sharedArray(Uint32Array, count * labels + 1);
  for (let group = 0; group + 1 < old.length; group++)
    for (let at = old[group], slot = (group % labels) + 1; at < old[group + 1]; at++)
      starts[units[at] * labels + slot]++;
  for (let group = 1; group < starts.length; group++) starts[group] += starts[group - 1];

  const [others, next] = [sharedArray(Uint32Array, units.length), starts.slice()];
  const numbers = lines.numbers && sharedArray(Float64Array, units.length);
  for (let group = 0; group + 1 < old.length; group++) {
    const [line, label] = [Math.floor(group / labels), group % labels];
    for (let at = old[group]; at < old[group + 1]; at++) {
      const to = next[units[at] * labels + label]++;
      others[to] = line;
      if (numbers) numbers[to] = lines.numbers[at];
    }
  }
  return { count, labels, starts, others, ...(numbers && { numbers }) };
}

/** A stable counting sort by line and label. `scan` is run twice. */
export function groupLines(
  count: number,
  labels: number,
  responses: number,
  scan: (visit: Visit) => void,
  allocate = (length: number): Uint32Array => sharedArray(Uint32Array, length),
): Lines {
  const starts = allocate(count * labels + 1);
  scan((line, _other, label) => {
    starts[line * labels + label + 1]++;
  });
  for (let group = 1; group < starts.length; group++) starts[group] += starts[group - 1];

  const others = allocate(responses);
  const next = starts.slice();
  let numbers: Float64Array | undefined;
  scan((line, other, label, number) => {
    const at = next[line * labels + label]++;
    others[at] = other;
    if (number !== undefined) (numbers ??= sharedArray(Float64Array, responses))[at] = number;
  });
  return { count, labels, starts, others, ...(numbers && { numbers }) };
}
