import { FORMAT_VERSION } from '../../findings/result.js';
import { pickSeed } from '../../math/random.js';
import { RUN_RULES } from '../../options/fit.js';
import { InputError } from '../../platform/errors.js';
import { wholeNumber } from '../../platform/option-rules.js';
import { checkArguments } from '../steps/reopen.js';
import type { AdaptiveTest, AdaptOptions, AdaptResult, Respond, TestState } from './contract.js';
import { simulateTests } from './simulation.js';
import { openTest, TEST_RULES } from './test.js';

const RULES = {
  ...TEST_RULES,
  respond: RUN_RULES.onProgress,
  simulate: wholeNumber(1, 1_000_000),
  seed: RUN_RULES.seed,
};

/**
 * Gives one adaptive test on the items of a saved item response fit, or simulates many.
 *
 * @throws InputError if the run is damaged or unfinished, or measures no ability.
 */
export async function adapt(path: string, options: AdaptOptions = {}): Promise<AdaptResult> {
  checkArguments([path], options, RULES);
  const { respond, simulate, seed } = options;
  if ((respond === undefined) === (simulate === undefined))
    throw new InputError('Give either respond, which asks each item, or --simulate.');
  if (seed !== undefined && simulate === undefined)
    throw new InputError('--seed is for --simulate. A test itself draws nothing by chance.');
  const test = await openTest(path, options);
  return {
    formatVersion: FORMAT_VERSION,
    model: test.model,
    test: respond ? await give(test, respond) : null,
    simulation: simulate
      ? await simulateTests(test, simulate, String(seed ?? pickSeed()), options)
      : null,
    warnings: test.warnings,
  };
}

/** A slip of the finger must not lose the test. Someone who slips every time has misread the labels. */
const MOST_MISTAKES = 5;

async function give(test: AdaptiveTest, respond: Respond): Promise<TestState> {
  const mistakes: InputError[] = [];
  for (let item = test.next(); item !== null; item = test.next()) {
    const response = await respond(item, test.state(), mistakes.at(-1));
    if (response === undefined) break;
    try {
      test.answer(item.id, response);
      mistakes.length = 0;
    } catch (error) {
      if (!(error instanceof InputError) || mistakes.push(error) === MOST_MISTAKES) throw error;
    }
  }
  return test.state();
}
