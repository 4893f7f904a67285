/** Cuts rows or columns into segments, one to a thread, and segments into pages, one to a call. */
import { lineLength, type Lines } from '../../../data/responses.js';
import { mostResponses, mostRows } from './limits.js';
import type { Table } from './runtime.js';

/** Short enough to keep a GPU busy on tall data, and float32 precise; long enough to repay a log. */
const SEGMENT_LENGTH = 1024;

export interface Segmented {
  readonly lines: Lines;
  readonly segmentLength?: number;
}

/** A kernel's constants, for a run of segments. */
export interface Page {
  /** For each segment: its line, then where in `others` each kind begins, then where it ends. */
  readonly segments: Table;
  /** For each response, its index on the other side. */
  readonly others: Table;
  readonly numbers?: Table;
}

interface Segment {
  readonly line: number;
  readonly start: number;
  readonly end: number;
}

/**
 * Segments depend on the data alone, so that sums over them always round alike. Pages depend on
 * the limits too, and change no result.
 */
export function cutPages(
  pass: Segmented,
  chains: number,
  outputs: number,
  maxBufferBytes: number,
): Page[] {
  const { lines } = pass;
  const rowLimit = mostRows(Math.max(chains * outputs, lines.labels + 2), maxBufferBytes);
  const pages: Page[] = [];
  let waiting: Segment[] = [];
  for (const segment of cutSegments(pass)) {
    const responseLimit = mostResponses(segment.end - segment.start, chains, maxBufferBytes);
    const start = (waiting.at(0) ?? segment).start;
    if (waiting.length === rowLimit || segment.end - start > responseLimit) {
      pages.push(layOutPage(lines, waiting));
      waiting = [];
    }
    waiting.push(segment);
  }
  return [...pages, layOutPage(lines, waiting)];
}

/** An empty line has one too. */
export function segmentCount(
  { lines, segmentLength = SEGMENT_LENGTH }: Segmented,
  line: number,
): number {
  return Math.max(1, Math.ceil(lineLength(lines, line) / segmentLength));
}

/** A line's segments are nearly equal in length. */
function* cutSegments(pass: Segmented): Generator<Segment> {
  const { lines } = pass;
  for (let line = 0; line < lines.count; line++) {
    const length = lineLength(lines, line);
    const pieces = segmentCount(pass, line);
    const cut = (piece: number): number =>
      lines.starts[line * lines.labels] + Math.floor((piece * length) / pieces);
    for (let piece = 0; piece < pieces; piece++)
      yield { line, start: cut(piece), end: cut(piece + 1) };
  }
}

function layOutPage(
  { labels, starts, others, numbers }: Lines,
  segments: readonly Segment[],
): Page {
  const first = segments[0].start;
  const last = segments[segments.length - 1].end;
  const width = labels + 2;
  const values = new Uint32Array(segments.length * width);
  segments.forEach(({ line, start, end }, row) => {
    values[row * width] = line;
    for (let label = 0; label <= labels; label++) {
      const bound = Math.min(end, Math.max(start, starts[line * labels + label]));
      values[row * width + 1 + label] = bound - first;
    }
  });
  // gpu.js cannot take an empty array.
  const responses = last > first ? others.subarray(first, last) : new Uint32Array(1);
  return {
    segments: { values, size: [width, segments.length] },
    others: { values: responses, size: [responses.length] },
    ...(numbers && {
      numbers: {
        values: Float32Array.from(responses, (_, at) => numbers[first + at]),
        size: [responses.length],
      },
    }),
  };
}
