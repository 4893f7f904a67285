/** Data to time and check the engines on. */
import { drawList, numberedQuestionnaire, unanswered } from '../../data/questionnaire.js';
import { createResponses, type Responses } from '../../data/responses.js';
import type { Random } from '../../math/random.js';
import { logit } from '../../math/special.js';
import { Point } from '../../model/point.js';
import { designAt, drawFromPriors } from '../../model/simulate.js';
import { Statement } from '../../model/statement.js';
import type { GcmSpecification, GcmState } from '../../models/gcm/specification.js';
import { stateGcm } from '../../models/gcm/statement.js';

export interface Simulated {
  /** Every number is exactly a float32. */
  state(): GcmState;
  responses(density?: number): Responses;
}

/** Draws the parameters at once, and responses when asked. */
export function simulateGcm(
  specification: GcmSpecification,
  respondents: number,
  items: number,
  random: Random,
): Simulated {
  const questionnaire = numberedQuestionnaire(respondents, items);
  const graph = Statement.trace(unanswered(questionnaire), (model) => {
    stateGcm(model, specification);
  });
  const point = drawFromPriors(new Point(graph), random);
  return {
    state() {
      const { ability, bias, difficulty, key = [], baseRate } = point.values();
      const logits = (length: number, chances: ArrayLike<number> = []): Float32Array =>
        Float32Array.from({ length }, (_, unit) => logit(chances[unit] ?? 0.5));
      return {
        ability: logits(respondents, ability),
        bias: logits(respondents, bias),
        difficulty: logits(items, difficulty),
        key: Uint8Array.from(key),
        baseRate: logits(1, baseRate ?? [specification.fixedBaseRate as number])[0],
      };
    },
    responses: (density = 1) =>
      createResponses(questionnaire, drawList(designAt(point, questionnaire), density, random)),
  };
}
