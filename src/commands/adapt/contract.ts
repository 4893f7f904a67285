/** What `startTest` and `adapt` take and give. These names are a promise. */
import type { Estimate } from '../../findings/result.js';
import type { InputError, Warning } from '../../platform/errors.js';
import type { WorkOptions } from '../steps/reopen.js';

/** A label of the run, as it is spelled there. `null` passes over the item. */
export type TestResponse = string | number | boolean | null;

export interface TestOptions extends WorkOptions {
  /** The test stops when the ability's is this or less. Default: 0.3. */
  readonly standardError?: number;
  /** It also stops after this many responses. Default: all the items. */
  readonly mostItems?: number;
  /** The respondent's, if the run has groups. */
  readonly group?: string;
}

export interface TestItem {
  id: string;
  text: string | null;
  /** The responses that it takes, lowest first; or its choices, if the run had a key. */
  labels: string[];
}

export interface TestState {
  ability: Estimate;
  /** In order, each with the ability as it then stood. */
  responses: { item: string; response: string; ability: Estimate }[];
  /** `null` while the test goes on. */
  stoppedBy: 'standard-error' | 'most-items' | 'no-items' | null;
}

export interface AdaptiveTest {
  readonly model: string;
  readonly warnings: Warning[];
  /** The item to ask; `null` once the test has stopped. */
  next(): TestItem | null;
  /**
   * Any item that is still open may be answered, also after the test has stopped.
   *
   * @throws InputError for a bad id or response. The test is then as it was.
   */
  answer(item: string, response: TestResponse): TestState;
  state(): TestState;
  /** Begins again, for another respondent. */
  restart(): void;
}

/**
 * Asks an item. `undefined` ends the test there.
 *
 * @param mistake What was wrong with the last response, if the item is being asked again.
 */
export type Respond = (
  item: TestItem,
  state: TestState,
  mistake?: InputError,
) => TestResponse | undefined | Promise<TestResponse | undefined>;

export interface AdaptOptions extends TestOptions {
  /** Give this, or `simulate`. */
  readonly respond?: Respond;
  /** Tests this many respondents from the run's population, adaptively and in a random order. */
  readonly simulate?: number;
  /** Of the simulation. */
  readonly seed?: string | number;
}

/** Over the simulated respondents. */
export interface TestRecord {
  meanItems: number;
  /** The share who reached the standard error. */
  reached: number;
  /** The root mean square of the estimate less the true ability. */
  error: number;
  /** The share whose 95% interval holds the true ability. */
  coverage: number;
}

/** What `adapt` returns, and `condorcet adapt --json` prints. It has a `test` or a `simulation`. */
export interface AdaptResult {
  formatVersion: number;
  model: string;
  test: TestState | null;
  simulation: {
    respondents: number;
    seed: string;
    adaptive: TestRecord;
    random: TestRecord;
  } | null;
  warnings: Warning[];
}
