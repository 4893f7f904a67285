/** Cuts one side's lines into tasks, and packs tasks into pages that kernels/wgsl/lines.wgsl reads. */
import { labelCount, lineLength, NO, YES, type Lines } from '../../data/responses.js';
import { TASK_KINDS, WORD_BYTES } from './layout.js';

const QUAD = 4;
export const QUAD_BYTES = QUAD * WORD_BYTES;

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
  readonly words: Uint32Array<ArrayBuffer>;
}

export interface PageLimits {
  readonly tasks: number;
  /** A page of one task may have more. */
  readonly quads: number;
}

/** The pages, in the order in which they must run. */
export function* packPages(side: SideTasks, limits: PageLimits): Generator<Page> {
  for (const tasks of [side.segments, side.updates]) {
    for (let first = 0, end = 0; first < tasks.length; first = end) {
      let quads = 1 + quadsFor(side.lines, tasks[end++]);
      for (; end < tasks.length && end - first < limits.tasks; end++) {
        const more = quadsFor(side.lines, tasks[end]);
        if (quads + more > limits.quads) break;
        quads += more;
      }
      yield packPage(side.lines, tasks.slice(first, end), quads);
    }
  }
}

/** Where a part begins among its line's responses with one label. Cuts fall between quads. */
function cut(lines: Lines, { line, of }: Part, label: number, index: number): number {
  const count = labelCount(lines, line, label);
  return Math.min(count, QUAD * Math.ceil((count * index) / of / QUAD));
}

function countFor(lines: Lines, task: Task, label: number): number {
  if (task.kind === TASK_KINDS.COMBINE_SEGMENTS) return 0;
  return cut(lines, task, label, task.index + 1) - cut(lines, task, label, task.index);
}

/** With the one that describes the task. */
function quadsFor(lines: Lines, task: Task): number {
  const quads = (label: number): number => Math.ceil(countFor(lines, task, label) / QUAD);
  return 1 + quads(NO) + quads(YES);
}

function packPage(lines: Lines, tasks: readonly Task[], quads: number): Page {
  const words = new Uint32Array(quads * QUAD);
  words[0] = tasks.length;
  let nextQuad = 1 + tasks.length;
  tasks.forEach((task, index) => {
    const at = (1 + index) * QUAD;
    words[at] = task.line;
    words[at + 1] = nextQuad;
    words[at + 2] = task.kind === TASK_KINDS.COMBINE_SEGMENTS ? task.of : 0;
    words[at + 3] = (task.slot << 2) | task.kind;
    for (let label = NO; label <= YES; label++) {
      const count = countFor(lines, task, label);
      const from =
        lines.starts[task.line * lines.labels + label] + cut(lines, task, label, task.index);
      for (let step = 0; step < count; step++)
        words[nextQuad * QUAD + step] = lines.others[from + step];
      words[at + 2] |= count << (16 * label);
      nextQuad += Math.ceil(count / QUAD);
    }
  });
  return { tasks: tasks.length, words };
}
