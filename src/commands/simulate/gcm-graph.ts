import { unanswered, type Questionnaire } from '../../data/questionnaire.js';
import type { Graph } from '../../model/graph.js';
import { Statement } from '../../model/statement.js';
import type { ExtendedSpecification } from '../../models/extended/specification.js';
import { stateExtended } from '../../models/extended/statement.js';
import type { Specification } from '../../models/model.js';

/** The paper's models are the extended one with nothing added. */
export function gcmGraph(specification: Specification, questionnaire: Questionnaire): Graph {
  const own = specification as ExtendedSpecification;
  return Statement.trace(unanswered(questionnaire), (model) => {
    stateExtended(model, own, own.cultures > 1 ? [] : null);
  });
}
