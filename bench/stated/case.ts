/** A stated model, with all that is needed to test it written once more, without the statement. */
import { drawList, type Questionnaire } from '../../src/data/questionnaire.js';
import { createResponses, hasNumbers, type Responses } from '../../src/data/responses.js';
import type { Random } from '../../src/math/random.js';
import type { Statement } from '../../src/model/statement.js';
import type { JagsProgram } from '../support/jags.js';

/** By name, each laid out as in a draw. */
export type State = Readonly<Record<string, ArrayLike<number>>>;

export interface Case {
  /** The variables to calibrate, if not all. Those of classes that swap names have no rank. */
  readonly ranked?: readonly string[];
  /** Beside JAGS, if not as many as usual. */
  readonly respondents?: number;
  readonly isBeyondJags?: boolean;
  state(model: Statement): void;
  questionnaire(respondents: number): Questionnaire;
  /** From the priors; or, if `isTypical`, as in a test that works. */
  drawState(questionnaire: Questionnaire, random: Random, isTypical?: boolean): State;
  /** In the textbook's terms, so that derived quantities are tested too. */
  logChance(state: State, respondent: number, item: number, response: number): number;
  respond(state: State, respondent: number, item: number, random: Random): number;
  /** In place of a response at a time. */
  drawResponses?(
    questionnaire: Questionnaire,
    state: State,
    density: number,
    random: Random,
  ): Responses;
  /** It need only hold the variables that it lists. */
  jags(data: Responses): JagsProgram & { readonly variables: readonly string[] };
}

export function drawResponses(
  own: Case,
  questionnaire: Questionnaire,
  state: State,
  density: number,
  random: Random,
): Responses {
  if (own.drawResponses) return own.drawResponses(questionnaire, state, density, random);
  const design = {
    respondents: questionnaire.respondents.length,
    items: questionnaire.items.length,
    areNumbers: hasNumbers(questionnaire),
    respond: (respondent: number, item: number) => own.respond(state, respondent, item, random),
  };
  return { ...questionnaire, ...createResponses(questionnaire, drawList(design, density, random)) };
}

export function times<Value>(length: number, valueAt: (index: number) => Value): Value[] {
  return Array.from({ length }, (_, index) => valueAt(index));
}

export function sumOf(values: readonly number[]): number {
  return values.reduce((sum, value) => sum + value, 0);
}
