/** A saved run's items, ready for a respondent who is not in it. */
import { quote, quoteSome } from '../../data/phrases.js';
import { createResponses, hasNumbers, type Responses } from '../../data/responses.js';
import { definitionOf } from '../../definitions/registry.js';
import type { ModelFit } from '../../findings/fit.js';
import { recoverDraws, recoverEstimates } from '../../findings/recover.js';
import { randomStream } from '../../math/random.js';
import { RESPONDENTS, type Expression } from '../../model/expression.js';
import type { Values } from '../../model/point.js';
import type { Model } from '../../models/model.js';
import { InputError } from '../../platform/errors.js';

export interface Bank {
  /** Of one respondent, who has answered nothing. */
  readonly model: Model;
  readonly ability: Expression;
  /** Of the items and the population. */
  readonly draws: readonly Values[];
}

const DRAWS = 256;

/** @throws InputError if the run is not of a test that measures an ability. */
export async function bankOf(fit: ModelFit, group: string | undefined): Promise<Bank> {
  const { data, settings, result } = fit;
  const definition = await definitionOf(settings.specification);
  const names = { ...data, respondents: [''], groups: groupsOf(data, group) };
  const alone = { ...names, ...createResponses(names, { respondent: [], item: [], label: [] }) };
  const refusal = new InputError(
    `An adaptive test needs items that measure one ability by labels, and ${result.model} has none. Fit --model 2pl, or graded.`,
  );
  if (definition.kind !== 'test' || hasNumbers(data)) throw refusal;
  if (result.method === 'jml')
    throw new InputError(
      'An adaptive test needs the distribution of abilities, which --method jml does not estimate. Fit by mcmc or em.',
    );

  const [saved, model] = [data, alone].map((own) => definition.create(own, settings));
  const ability = model.posterior.graph.kept.reals.find(
    ({ name, axis, values }) => name === 'ability' && axis === RESPONDENTS && values.length === 1,
  );
  if (ability === undefined) throw refusal;
  const draws = fit.chains ? recoverDraws(fit, saved, DRAWS, 'respondents') : scattered(fit, saved);
  return { model, ability: ability.values[0], draws };
}

function groupsOf({ groups }: Responses, group: string | undefined): Responses['groups'] {
  if (groups === undefined) {
    if (group === undefined) return undefined;
    throw new InputError('The run has no groups. Drop --group.');
  }
  const own = groups.names.indexOf(group as string);
  if (own >= 0) return { ...groups, ofRespondent: Uint8Array.of(own) };
  throw new InputError(
    `${group === undefined ? 'The run has groups' : `The run has no group ${quote(group)}`}. Give --group one of ${quoteSome(groups.names)}.`,
  );
}

/**
 * Draws for a method that has none: each estimate is spread evenly within its interval, as far as keeps
 * its standard error. So a chance stays a chance.
 */
function scattered(fit: ModelFit, model: Model): Values[] {
  const { reals } = recoverEstimates(fit, model);
  const random = randomStream('prediction', 'scatter');
  const reach = Math.sqrt(3) / 1.96;
  const held = model.reals.filter(({ over }) => over !== 'respondents');
  return Array.from({ length: DRAWS }, () =>
    Object.fromEntries(
      held.map(({ name, offset, size }) => [
        name,
        reals.slice(offset, offset + size).map((estimate) => {
          const { mean = NaN, lower, upper } = estimate ?? {};
          return mean + reach * random() * (((random() < 0.5 ? lower : upper) ?? mean) - mean);
        }),
      ]),
    ),
  );
}
