/** The usual wordings of rating scales, and their order. */
import { meansDontKnow } from './values.js';

/** From weakest to strongest. Those in one entry are as strong as each other. */
const DEGREES = [
  'slightly|a little|a bit|mildly',
  'somewhat|partly|partially|tend to|possibly',
  'fairly|moderately|rather|probably',
  'quite|mostly',
  '',
  'very|highly',
  'strongly',
  'extremely|very strongly',
  'completely|totally|definitely|fully|absolutely',
];

/** Of a scale with one pole, from its lowest end. */
const DENIALS = ['not at all', 'not', 'not very|not so|not too'];

/** Each scale's low pole, and its high one. */
const POLES = [
  ['disagree', 'agree'],
  ['unlikely', 'likely'],
  ['improbable', 'probable'],
  ['false|untrue', 'true'],
  ['no|not', 'yes'],
  ['dissatisfied|unsatisfied', 'satisfied'],
  ['unimportant', 'important'],
  ['oppose', 'support|favou?r'],
];

const MIDDLE =
  'neutral|undecided|uncertain|neither( .+ nor? .+| .+ or .+)?|might or might not|maybe|as likely as not';

const LADDERS = [
  [
    'never',
    'almost never|hardly ever',
    'very rarely|very seldom',
    'rarely|seldom',
    'once in a while',
    'occasionally',
    'sometimes|some of the time',
    '(about )?half (of )?the time',
    'fairly often',
    'often|frequently',
    'very often|very frequently',
    'usually|most of the time',
    'almost always|nearly always',
    'always|all (of )?the time',
  ],
  ['never', 'yearly', 'monthly', 'weekly', 'daily'],
  [
    'not at all',
    'very little',
    'a little|slightly',
    'somewhat',
    'moderately|a moderate amount',
    'quite a bit',
    'a lot|very',
    'very much',
    'a great deal|extremely',
  ],
  ['terrible|very poor', 'poor', 'fair', 'average', 'good', 'very good', 'excellent'],
];

/** Each scale's steps, lowest first. */
const SCALES = [
  ...POLES.map(([low, high]) => {
    const degreesOf = (pole: string): string[] =>
      DEGREES.map((degree) => (degree ? `(${degree}) (${pole})|(${pole}) (${degree})` : pole));
    const [least, plain, less] = DENIALS.map((denial) => `(${denial}) (${high})`);
    const lows = degreesOf(low).toReversed();
    return [`${least}|not (${high}) at all`, ...lows, plain, less, MIDDLE, ...degreesOf(high)];
  }),
  ...LADDERS,
  // eslint-disable-next-line no-restricted-syntax -- They are alternatives of the plain words above.
].map((steps) => steps.map((step) => new RegExp(`^(${step})$`)));

/** As in `1 - Never`, `Agree (4)` or a bare `3`. */
const NUMBERED = /^\(?(-?\d+)\)?(?:$|[-–=:.)\s]*(?=\p{L}))|\s\((-?\d+)\)$/u;

const ABSTENTION =
  /^(no opinion|no answer|not applicable|does ?n[o']t apply|refused|(i )?(prefer|rather) not( to)? (say|answer))$/;

function wordsOf(key: string): string {
  return key
    .replace(NUMBERED, '')
    .replace(/[\s_,.-]+/g, ' ')
    .trim();
}

/** Whether the key declines to rate: "don't know", "not applicable", or two such with a slash. */
export function isAbstention(key: string): boolean {
  const parts = wordsOf(key).split(/ ?\/ ?| or /);
  return parts.some((part) => meansDontKnow(part) || ABSTENTION.test(part));
}

/** The keys that stand on the scale that has most of them, each with its step. */
export function onCommonScale(keys: readonly string[]): Map<string, number> {
  const words = keys.map(wordsOf);
  const placed = SCALES.map((steps) =>
    keys.flatMap((key, at) => {
      const step = steps.findIndex((pattern) => pattern.test(words[at]));
      return step < 0 ? [] : [[key, step] as const];
    }),
  );
  return new Map(placed.reduce((most, next) => (next.length > most.length ? next : most)));
}

/** A number for each key that puts it in order, by its wording or else its numbering; or `null`. */
export function stepsOf(keys: readonly string[]): number[] | null {
  const worded = [...onCommonScale(keys).values()];
  const numbered = keys.flatMap((key) => NUMBERED.exec(key)?.slice(1).find(Boolean) ?? []);
  return (
    [worded, numbered.map(Number)].find((steps) => new Set(steps).size === keys.length) ?? null
  );
}
