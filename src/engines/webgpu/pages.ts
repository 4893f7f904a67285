/** Cuts one side's lines into tasks, and packs tasks into pages that kernels/wgsl/lines.wgsl reads. */
import { labelCount, lineLength, NO, YES, type Lines } from '../../data/responses.js';
import { BIT_PLANES, INDEX_LISTS, QUAD, type Encoding, type Indices } from './encodings.js';
import { TASK_KINDS } from './layout.js';

/** Shorter lines are not worth cutting, as each segment repeats the line's proposal. */
const SHORTEST_CUT = 128;

/** A count must fit in half a word. */
const LONGEST_SEGMENT = 2 ** 15;

/**
 * How many threads share a line. Segments grow with the root of its length, which keeps both them
 * and their sum short. Rounding depends on this, so it depends on nothing but the data.
 */
function segmentsOf(lines: Lines, line: number): number {
  const length = lineLength(lines, line);
  const longest = Math.min(LONGEST_SEGMENT, Math.max(SHORTEST_CUT, 4 * Math.sqrt(length)));
  return Math.max(1, Math.ceil(length / longest));
}

/** One of `of` parts of a line, with the same share of its Noes and of its Yeses. */
interface Part {
  readonly line: number;
  readonly index: number;
  readonly of: number;
}

interface Task extends Part {
  readonly kind: number;
  readonly slot: number;
}

export interface SideTasks {
  readonly lines: Lines;
  /** The parts of long lines. They run first. */
  readonly segments: readonly Task[];
  /** One for each line. */
  readonly updates: readonly Task[];
}

export function planTasks(lines: Lines): SideTasks {
  const segments: Task[] = [];
  const combined: Task[] = [];
  const whole: Task[] = [];
  for (let line = 0; line < lines.count; line++) {
    const of = segmentsOf(lines, line);
    if (of === 1) {
      whole.push({ kind: TASK_KINDS.WHOLE_LINE, line, index: 0, of, slot: 0 });
      continue;
    }
    combined.push({ kind: TASK_KINDS.COMBINE_SEGMENTS, line, index: 0, of, slot: segments.length });
    for (let index = 0; index < of; index++)
      segments.push({ kind: TASK_KINDS.SEGMENT, line, index, of, slot: segments.length });
  }
  // Neighbours then read the same stretch of the other side, and share it in the cache.
  segments.sort((first, second) => first.index / first.of - second.index / second.of);
  return { lines, segments, updates: combined.concat(whole) };
}

export interface Page {
  readonly tasks: number;
  readonly responses: number;
  readonly words: Uint32Array<ArrayBuffer>;
}

/** A page of one task may have more responses or quads. */
export type PageLimits = Readonly<Record<'tasks' | 'responses' | 'quads', number>>;

interface Entry {
  readonly task: Task;
  readonly encoding: Encoding;
  /** Beside the one that describes the task. */
  readonly quads: number;
}

/** A page that is being filled. */
interface Draft {
  readonly entries: Entry[];
  responses: number;
  quads: number;
}

/**
 * The pages, in the order in which they must run.
 * @param mayPack Lets a task have bit planes, where those are the smaller form.
 */
export function* packPages(side: SideTasks, limits: PageLimits, mayPack: boolean): Generator<Page> {
  for (const tasks of [side.segments, side.updates]) {
    let page: Draft = { entries: [], responses: 0, quads: 1 };
    for (const task of tasks) {
      const indices = indicesOf(side.lines, task);
      const entry = { task, ...smallerForm(indices, mayPack) };
      const responses = indices[NO].length + indices[YES].length;
      const fits =
        page.entries.length + 1 <= limits.tasks &&
        page.responses + responses <= limits.responses &&
        page.quads + 1 + entry.quads <= limits.quads;
      if (!fits && page.entries.length > 0) {
        yield writePage(side.lines, page);
        page = { entries: [], responses: 0, quads: 1 };
      }
      page.entries.push(entry);
      page.responses += responses;
      page.quads += 1 + entry.quads;
    }
    if (page.entries.length > 0) yield writePage(side.lines, page);
  }
}

function smallerForm(indices: Indices, mayPack: boolean): Omit<Entry, 'task'> {
  const asLists = INDEX_LISTS.quads(indices);
  const asPlanes = mayPack ? BIT_PLANES.quads(indices) : Infinity;
  return asPlanes < asLists
    ? { encoding: BIT_PLANES, quads: asPlanes }
    : { encoding: INDEX_LISTS, quads: asLists };
}

/** Where a part begins among its line's responses with one label. Cuts fall between quads. */
function cut(lines: Lines, { line, of }: Part, label: number, index: number): number {
  const count = labelCount(lines, line, label);
  return Math.min(count, QUAD * Math.ceil((count * index) / of / QUAD));
}

function indicesOf(lines: Lines, task: Task): Indices {
  return [NO, YES].map((label) => {
    if (task.kind === TASK_KINDS.COMBINE_SEGMENTS) return new Uint32Array();
    const start = lines.starts[task.line * lines.labels + label];
    return lines.others.subarray(
      start + cut(lines, task, label, task.index),
      start + cut(lines, task, label, task.index + 1),
    );
  });
}

function writePage(lines: Lines, { entries, responses, quads }: Draft): Page {
  const words = new Uint32Array(quads * QUAD);
  words[0] = entries.length;
  let nextQuad = 1 + entries.length;
  entries.forEach(({ task, encoding, quads: length }, index) => {
    const indices = indicesOf(lines, task);
    const at = (1 + index) * QUAD;
    words[at] = task.line;
    words[at + 1] = nextQuad;
    words[at + 2] =
      task.kind === TASK_KINDS.COMBINE_SEGMENTS
        ? task.of
        : (indices[YES].length << 16) | indices[NO].length;
    words[at + 3] = (task.slot << 3) | (Number(encoding === BIT_PLANES) << 2) | task.kind;
    encoding.write(indices, words.subarray(nextQuad * QUAD));
    nextQuad += length;
  });
  return { tasks: entries.length, responses, words };
}
