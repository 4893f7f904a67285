/** How well each culture's key and difficulties account for each respondent. */
import {
  chanceOf,
  cultures,
  guessesAt,
  ignoranceOf,
  items,
  key,
  kinds,
  respondents,
} from './distribution';
import { others, starts } from './lines';
import { createProducts, multiply, takeLog } from './log-products';
import { allocate, later } from './span';

/** `[respondent][culture]`: the log-likelihood of their responses, were they of that culture. */
export let likelihoods = later<f64>();
let products = later<f64>();

export function prepareMemberships(): void {
  likelihoods = allocate<f64>(respondents * cultures);
  products = createProducts(respondents * cultures);
}

export function weighMemberships(): void {
  for (let group = 0; group < items * kinds; group++) {
    const item = group / kinds;
    const kind = group % kinds;
    for (let response = starts[group]; response < starts[group + 1]; response++) {
      const respondent = others[response];
      const guess = guessesAt(respondent, item);
      for (let culture = 0; culture < cultures; culture++) {
        const column = culture * items + item;
        const chance = chanceOf(kind, key[column], ignoranceOf(respondent, column), guess);
        multiply(products, respondent * cultures + culture, chance);
      }
    }
  }
  for (let cell = 0; cell < respondents * cultures; cell++)
    likelihoods[cell] = takeLog(products, cell);
}
