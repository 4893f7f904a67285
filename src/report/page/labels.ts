/** Wraps and abridges names to the room that a figure has, so that no two come out alike. */
import { directed } from '../../findings/wording/direction.js';
import { textWidth } from './text.js';

export interface Room {
  /** In pixels. */
  readonly width: number;
  readonly lines: number;
  readonly weight?: string;
}

/** Words with their spaces and punctuation. A line may break between any two. */
type Pieces = readonly string[];

/** These find the words of Japanese and Thai too, which have no spaces. */
const WORDS = new Intl.Segmenter('en', { granularity: 'word' });
const LETTERS = new Intl.Segmenter('en', { granularity: 'grapheme' });
const OPENING = /^[\p{Ps}\p{Pi}¿¡]/u;

/** What a name has of its own keeps this many pieces, for each of a run that it shares. */
const OWN_WEIGHT = 4;

/** A label for each name, with a newline between its lines. */
export function labelsOf(names: readonly string[], room: Room): string[] {
  const distinct = [...new Set(names)];
  const pieces = distinct.map((name) => piecesOf(name, room));
  const runs = pieces.map((own) => runsOf(own, pieces));
  const tried = runs.map((own) => abridged(own, room));
  const texts = tried.map((lines) => lines.join('\n'));
  const labels = distinct.map((name, index) => {
    // Where there is no room for what tells it apart, a number does.
    const isAmbiguous = texts.indexOf(texts[index]) !== texts.lastIndexOf(texts[index]);
    const lines = isAmbiguous
      ? abridged([...runs[index], [` (${index + 1})`]], room)
      : tried[index];
    return directed(lines, name).join('\n');
  });
  return names.map((name) => labels[distinct.indexOf(name)]);
}

/** A word that would not fit a line between two ellipses is taken letter by letter. */
function piecesOf(name: string, { width, weight }: Room): Pieces {
  const words: string[] = [];
  let isOpen = false;
  for (const { segment, isWordLike } of WORDS.segment(name)) {
    const opens = OPENING.test(segment);
    if (words.length === 0 || (!isOpen && (isWordLike || opens))) words.push(segment);
    else words[words.length - 1] += segment;
    isOpen = opens;
  }
  return words.flatMap((word) =>
    textWidth(`…${word}…`, weight) <= width
      ? word
      : Array.from(LETTERS.segment(word), ({ segment }) => segment),
  );
}

/** A run starts wherever the name parts from another, so the runs' first pieces tell it from all. */
function runsOf(own: Pieces, all: readonly Pieces[]): Pieces[] {
  const partings = all.map((other) => own.findIndex((piece, index) => piece !== other[index]));
  const starts = [...new Set([0, ...partings])].filter((start) => start >= 0).sort((a, b) => a - b);
  return starts.map((start, index) => own.slice(start, starts.at(index + 1)));
}

/** The lines that keep the most of every run. If that is too much, the first runs go. */
function abridged(runs: readonly Pieces[], room: Room): string[] {
  const whole = wrapped(runs.flat(), room);
  if (whole) return whole;
  for (const first of runs.keys()) {
    const linesKeeping = (kept: number): string[] | null => {
      const shared = Math.ceil(kept / OWN_WEIGHT);
      const pieces = runs
        .slice(first)
        .flatMap((run, index, { length }) => cut(run, index === length - 1 ? kept : shared));
      return wrapped(first > 0 ? ['…', ...pieces] : pieces, room);
    };
    let [fitting, tooMany] = [1, OWN_WEIGHT * runs.flat().length];
    while (tooMany - fitting > 1) {
      const middle = (fitting + tooMany) >> 1;
      if (linesKeeping(middle)) fitting = middle;
      else tooMany = middle;
    }
    const lines = linesKeeping(fitting);
    if (lines) return lines;
  }
  return ['…'];
}

/** In the middle, and nearer the end. */
function cut(run: Pieces, kept: number): Pieces {
  if (run.length <= kept) return run;
  const head = Math.ceil((2 * kept) / 3);
  const last = run[head - 1].replace(/ ?$/, '…$&');
  return [...run.slice(0, head - 1), last, ...run.slice(run.length - (kept - head))];
}

/** `null` if they do not fit. */
function wrapped(pieces: Pieces, { width, lines: most, weight }: Room): string[] | null {
  const lines = [''];
  for (const piece of pieces) {
    const line = lines[lines.length - 1];
    const fits = line === '' || textWidth((line + piece).trimEnd(), weight) <= width;
    if (fits) lines[lines.length - 1] += piece;
    else if (lines.push(piece) > most) return null;
  }
  return lines.map((line) => line.trim());
}
