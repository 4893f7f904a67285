/**
 * The E step. With a the odds of an ability, b those of a difficulty, and r = a / G(x),
 *
 *     P(response x | key z) = G(x) · (r·[x = z] + b) / (a + b).
 *
 * The numerator is made of `odds` and the denominator of `meanOdds`, which at a point are the same.
 */
import { read, write } from '../gcm/lanes';
import { both, over, plus, readShared, timesPlus } from './doubles';
import { exp } from './elementary';
import { sumIntegratedItems } from './integrated-items';
import { sumPlainItems } from './plain-items';
import * as state from './state';
import { NO, YES } from './state';
import { clearTallies, countKeys, countRespondent } from './tallies';

/** Fills in `probabilityYes` and every parameter's counts. @returns The log-likelihood. */
export function countExpected(): v128 {
  const ofGuesses = weighRespondents();
  clearTallies();
  const ofItems = plus(sumPlainItems(), sumIntegratedItems());
  countKeys();
  for (let respondent = 0; respondent < state.respondents; respondent++)
    countRespondent(respondent);
  return plus(ofGuesses, ofItems);
}

/** Finds each r. @returns The sum of log G(x). */
function weighRespondents(): v128 {
  let sum = both(0);
  for (let respondent = 0; respondent < state.respondents; respondent++) {
    const ability = read(state.odds, respondent);
    for (let label = NO; label <= YES; label++) {
      const logs = label == YES ? state.logSuccess : state.logFailure;
      const logGuess = read(logs, state.biasOf(respondent));
      write(state.evidence, 2 * respondent + label, over(ability, exp(logGuess)));
      sum = timesPlus(readShared(state.labelCounts, 2 * respondent + label), logGuess, sum);
    }
  }
  return sum;
}
