/**
 * Each response's distribution at one draw:
 * P(x) = (1 − ignorance) × [x = key] + ignorance × guess(x).
 *
 * A kind of response is a label or, after them all, "don't know". A column is an item in one
 * culture, and has the index `culture × items + item`.
 */
import { allocate, later, Span } from './span';

export let respondents: i32;
export let items: i32;
export let cultures: i32;
export let kinds: i32;
let labels: i32;
let hasChoices: bool;

/** By respondent, as odds. */
export let ability = later<f64>();
export let culture = later<u8>();
/** `[respondent][kind]`: the chance of each response to an unknown item that offers every label. */
export let guesses = later<f64>();
/** By column, as odds. */
export let difficulty = later<f64>();
export let key = later<u8>();
/** For each item, a bit for each label that it offers. */
export let choices = later<u32>();
let narrowed = later<f64>();

export function prepareDistribution(
  respondentCount: i32,
  itemCount: i32,
  cultureCount: i32,
  labelCount: i32,
  kindCount: i32,
  withChoices: bool,
): void {
  respondents = respondentCount;
  items = itemCount;
  cultures = cultureCount;
  labels = labelCount;
  kinds = kindCount;
  hasChoices = withChoices;
  ability = allocate<f64>(respondents);
  culture = allocate<u8>(respondents);
  guesses = allocate<f64>(respondents * kinds);
  difficulty = allocate<f64>(cultures * items);
  key = allocate<u8>(cultures * items);
  choices = allocate<u32>(items);
  narrowed = allocate<f64>(kinds);
}

export function ownColumn(respondent: i32, item: i32): i32 {
  return <i32>culture[respondent] * items + item;
}

/** The chance of not knowing (eq. 7). */
export function ignoranceOf(respondent: i32, column: i32): f64 {
  return difficulty[column] / (ability[respondent] + difficulty[column]);
}

/** `[kind]`: the chance of each response from one who does not know. Good until the next call. */
export function guessesAt(respondent: i32, item: i32): Span<f64> {
  const own = guesses.from(respondent * kinds);
  return hasChoices ? narrow(own, choices[item]) : own;
}

function narrow(own: Span<f64>, offered: u32): Span<f64> {
  let all: f64 = 0;
  let kept: f64 = 0;
  for (let label = 0; label < labels; label++) {
    all += own[label];
    narrowed[label] = f64((offered >>> label) & 1) * own[label];
    kept += narrowed[label];
  }
  const scale = all / kept;
  for (let label = 0; label < labels; label++) narrowed[label] *= scale;
  if (kinds > labels) narrowed[labels] = own[labels];
  return narrowed;
}

export function chanceOf(kind: i32, answer: i32, ignorance: f64, guess: Span<f64>): f64 {
  return f64(i32(kind == answer)) * (1 - ignorance) + ignorance * guess[kind];
}

/** The response but `given` at which their chances, taken in order, pass `mass`; else `given`. */
export function replicaOf(
  given: i32,
  answer: i32,
  ignorance: f64,
  guess: Span<f64>,
  mass: f64,
): i32 {
  // Two kinds need no search, and so no branch that would be mispredicted.
  if (kinds == 2) return given ^ i32(mass < chanceOf(given ^ 1, answer, ignorance, guess));
  let left = mass;
  for (let kind = 0; kind < kinds; kind++) {
    if (kind == given) continue;
    left -= chanceOf(kind, answer, ignorance, guess);
    if (left < 0) return kind;
  }
  return given;
}
