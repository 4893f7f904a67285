/** Cuts lines into segments, a thread to each, and packs those into pages. */
import { lineLength, type Lines } from '../../../data/responses.js';

/** Short enough to keep a card busy with few lines. It affects rounding, so it follows no limit. */
const LONGEST = 128;

/** What a page begins with, for each segment. There is a bound between each two kinds of response. */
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
    const starts = new Uint32Array(count + 1);
    for (let line = 0; line < count; line++)
      starts[line + 1] = starts[line] + Math.max(1, Math.ceil(lineLength(lines, line) / LONGEST));
    const others = new Uint32Array(starts[count]).map((_, segment) => segment);
    known.set(lines, (segments = { count, labels: 1, starts, others }));
  }
  return segments;
}

export interface Page {
  readonly segments: number;
  /** A record for each segment, and then the other side's unit for each response. */
  readonly words: Uint32Array<ArrayBuffer>;
}

interface Segment {
  readonly segment: number;
  readonly line: number;
  readonly first: number;
  readonly end: number;
}

/** A page has at least one segment, and else at most `mostWords`. */
export function* pagesOf(lines: Lines, mostWords: number): Generator<Page> {
  let held: Segment[] = [];
  for (const next of eachSegment(lines)) {
    const words = (held.length + 1) * recordWords(lines) + next.end - (held.at(0) ?? next).first;
    if (held.length > 0 && words > mostWords) {
      yield pack(lines, held);
      held = [];
    }
    held.push(next);
  }
  yield pack(lines, held);
}

function* eachSegment(lines: Lines): Generator<Segment> {
  const { starts } = segmentsOf(lines);
  for (let line = 0; line < lines.count; line++) {
    const count = starts[line + 1] - starts[line];
    const cut = (part: number): number =>
      lines.starts[line * lines.labels] + Math.floor((part * lineLength(lines, line)) / count);
    for (let part = 0; part < count; part++)
      yield { segment: starts[line] + part, line, first: cut(part), end: cut(part + 1) };
  }
}

function pack(lines: Lines, segments: readonly Segment[]): Page {
  const { labels, starts, others } = lines;
  const responses = others.subarray(segments[0].first, segments[segments.length - 1].end);
  const records = segments.length * recordWords(lines);
  const words = new Uint32Array(records + responses.length);
  words.set(responses, records);
  segments.forEach(({ segment, line, first, end }, index) => {
    const record = index * recordWords(lines);
    words[record + RECORD.segment] = segment;
    words[record + RECORD.line] = line;
    for (let kind = 0; kind <= labels; kind++) {
      const bound = Math.max(first, Math.min(starts[line * labels + kind], end));
      words[record + RECORD.bounds + kind] = records + bound - segments[0].first;
    }
  });
  return { segments: segments.length, words };
}
