/** Cuts lines into segments, a thread to each, and packs those into pages. */
import { lineLength, type Lines } from '../../data/responses.js';

/**
 * A segment has a cost of its own, so it is as long as leaves enough of them to keep a card busy. That
 * affects rounding, so it follows the data and no limit.
 */
const SEGMENTS = { enough: 512, shortest: 128, longest: 1024 };

/** The words in one load. */
export const QUAD = 4;

/** What a page begins with, for each segment. Each kind of response begins at the quad after a bound. */
export const RECORD = { segment: 0, line: 1, bounds: 2 };

export function recordWords({ labels }: Lines): number {
  return RECORD.bounds + labels + 1;
}

const known = new WeakMap<Lines, Lines>();

/** Lines that list each line's segments in place of its responses. An empty line has one too. */
export function segmentsOf(lines: Lines): Lines {
  let segments = known.get(lines);
  if (segments === undefined) {
    const { count } = lines;
    const { enough, shortest, longest } = SEGMENTS;
    const most = Math.max(shortest, Math.min(lines.others.length / enough, longest));
    const starts = new Uint32Array(count + 1);
    for (let line = 0; line < count; line++)
      starts[line + 1] = starts[line] + Math.max(1, Math.ceil(lineLength(lines, line) / most));
    const others = new Uint32Array(starts[count]).map((_, segment) => segment);
    known.set(lines, (segments = { count, labels: 1, starts, others }));
  }
  return segments;
}

export interface Page {
  readonly segments: number;
  /**
   * A record for each segment, and then the other side's unit for each response. Responses that are
   * numbers have those in the same places of a second half.
   */
  readonly words: Uint32Array<ArrayBuffer>;
}

interface Segment {
  readonly segment: number;
  readonly line: number;
  readonly first: number;
  readonly end: number;
}

/** In all of its pages, but for padding. */
export function wordsIn(lines: Lines): number {
  const records = segmentsOf(lines).others.length * recordWords(lines);
  return halvesOf(lines) * (records + lines.others.length);
}

/** The most words that a page of one segment takes. */
export function smallestPage(lines: Lines): number {
  const longest = Math.min(lines.others.length, SEGMENTS.longest);
  return halvesOf(lines) * (recordWords(lines) + longest + QUAD * (lines.labels + 1));
}

/** A page has at least one segment, and else at most `mostWords`. */
export function* pagesOf(lines: Lines, mostWords: number): Generator<Page> {
  let [held, words] = [[] as Segment[], QUAD];
  for (const next of orderedSegments(lines)) {
    let own = recordWords(lines);
    for (let kind = 0; kind < lines.labels; kind++)
      own += wholeQuads(boundOf(lines, next, kind + 1) - boundOf(lines, next, kind));
    if (held.length > 0 && halvesOf(lines) * (words + own) > mostWords) {
      yield pack(lines, held, words);
      [held, words] = [[], QUAD];
    }
    held.push(next);
    words += own;
  }
  yield pack(lines, held, words);
}

/** Neighbours begin at about the same unit of the other side, and so share its rows in the cache. */
function orderedSegments(lines: Lines): Segment[] {
  const { starts } = segmentsOf(lines);
  const segments: Segment[] = [];
  for (let line = 0; line < lines.count; line++) {
    const count = starts[line + 1] - starts[line];
    const cut = (part: number): number =>
      lines.starts[line * lines.labels] + Math.floor((part * lineLength(lines, line)) / count);
    for (let part = 0; part < count; part++)
      segments.push({ segment: starts[line] + part, line, first: cut(part), end: cut(part + 1) });
  }
  if (segments.length === lines.count) return segments;
  const unitOf = ({ first }: Segment): number => lines.others.at(first) ?? 0;
  return segments.sort((one, other) => unitOf(one) - unitOf(other));
}

function boundOf({ starts, labels }: Lines, { line, first, end }: Segment, kind: number): number {
  return Math.max(first, Math.min(starts[line * labels + kind], end));
}

function halvesOf({ numbers }: Lines): number {
  return numbers ? 2 : 1;
}

function wholeQuads(words: number): number {
  return QUAD * Math.ceil(words / QUAD);
}

function pack(lines: Lines, segments: readonly Segment[], length: number): Page {
  const half = length - (length % QUAD);
  const words = new Uint32Array(halvesOf(lines) * half);
  const numbers = new Float32Array(words.buffer).subarray(half);
  let next = segments.length * recordWords(lines);
  segments.forEach((own, index) => {
    const record = index * recordWords(lines);
    words[record + RECORD.segment] = own.segment;
    words[record + RECORD.line] = own.line;
    words[record + RECORD.bounds] = next;
    for (let kind = 0, from = own.first; kind < lines.labels; kind++) {
      next = wholeQuads(next);
      for (const end = boundOf(lines, own, kind + 1); from < end; from++, next++) {
        words[next] = lines.others[from];
        if (lines.numbers) numbers[next] = lines.numbers[from];
      }
      words[record + RECORD.bounds + kind + 1] = next;
    }
  });
  return { segments: segments.length, words };
}
