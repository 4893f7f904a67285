/** A user's model, as the commands know any other. Once it is specified, its code is needed no more. */
import { quote } from '../../data/phrases.js';
import type { Responses } from '../../data/responses.js';
import type { Evidence } from '../../findings/assemble.js';
import { inWords } from '../../findings/measures.js';
import type { ModelResult } from '../../findings/result.js';
import type { UserModel } from '../../model/public.js';
import { Statement } from '../../model/statement.js';
import { isGcmName } from '../../models/gcm/specification.js';
import { variableNamed } from '../../models/model.js';
import { InputError } from '../../platform/errors.js';
import { oneOf, type Rule } from '../../platform/option-rules.js';
import type { StoredArgument, StoredStep, StoredUserModel } from '../../store/schema.js';
import { defineModel, RESPONSE_KINDS, type Definition } from '../definition.js';
import { requireDistinctNames } from './names.js';
import { record } from './record.js';
import { DECLARATIONS, replay } from './replay.js';
import { verify } from './verify.js';

const HEADER_RULES: Readonly<Record<string, Rule>> = {
  name: [
    (name) => typeof name === 'string' && /^\S.{0,59}$/su.test(name) && !isGcmName(name),
    'some text of up to 60 characters',
  ],
  responses: oneOf(RESPONSE_KINDS),
  kind: oneOf(['consensus', 'test']),
};

/** @param source What messages call it. */
export function defineUserModel(model: UserModel, source: string): Definition {
  const { name, responses = 'binary', kind = 'test' } = model;
  const blame = (fault: string): string => `${source}: ${fault}`;
  return define({ name, responses, kind }, blame, (data) => record(model, data));
}

/** From a saved run, or from another thread. */
export function defineStoredModel(stored: StoredUserModel): Definition {
  const blame = (fault: string): string =>
    `The saved model is damaged, or does not suit these responses. ${fault} Fit it again from its own file.`;
  return define(stored, blame, () => stored.graph);
}

function define(
  { name, responses, kind }: Omit<StoredUserModel, 'graph'>,
  blame: (fault: string) => string,
  graphOn: (data: Responses) => readonly StoredStep[],
): Definition {
  const blaming = <Result>(work: () => Result): Result => {
    try {
      return work();
    } catch (error) {
      if (error instanceof RangeError) throw new InputError(blame('Its formulas are too deep.'));
      if (!(error instanceof InputError)) throw error;
      throw new InputError(blame(error.message), { cause: error.cause });
    }
  };
  for (const [member, value] of Object.entries({ name, responses, kind })) {
    const [test, expected] = HEADER_RULES[member];
    if (!test(value)) throw new InputError(blame(`Its "${member}" must be ${expected}.`));
  }
  const definition = defineModel({
    name,
    question: '',
    responses,
    kind,
    specify: (data) => ({ responses, kind, graph: blaming(() => graphOn(data)) }),
    state: (model, { graph }) => {
      replay(model, graph);
    },
    findings: warnOfBounds,
    describe: ({ settings }) => ({
      model: `our own model, ${quote(name)}`,
      assumptions: {
        structure: [],
        priors: priorsIn((settings.specification as StoredUserModel).graph),
        constraints: [],
      },
    }),
  });
  return {
    ...definition,
    create: (data, settings) =>
      blaming(() => {
        const graph = Statement.trace(data, (model) => {
          replay(model, (settings.specification as StoredUserModel).graph);
        });
        requireDistinctNames(graph);
        const keys = [...graph.reals, ...graph.discretes].filter((each) => each.name === 'key');
        const hasKey = graph.kept.probabilities.some(
          (each) => each.name === 'key' && each.axis === 2,
        );
        if (keys.length > 0 && !hasKey)
          throw new InputError('The name key is for the answer key, by item. Choose another.');
        if (hasKey !== (kind === 'consensus' && responses !== 'numbers'))
          throw new InputError(
            hasKey
              ? "It has a key, so give it the option { kind: 'consensus' }."
              : "It is a consensus model, so declare its answer key, as in item('key', bernoulli(0.5)).",
          );
        verify(graph, data);
        return definition.create(data, settings);
      }),
  };
}

/** Within this share of its bound, a variable's posterior has been cut off. */
const NEAR_BOUND = 0.9;

function warnOfBounds({ warnings }: ModelResult, { model, estimates }: Evidence): void {
  const { reals, kept } = model.posterior.graph;
  for (const { name, values } of kept.reals) {
    const { bound } = reals.find(({ field }) => values.includes(field)) ?? {};
    if (bound === undefined) continue;
    const { offset, size } = variableNamed(model.reals, name);
    const reach = estimates.reals
      .slice(offset, offset + size)
      .some(
        (each) =>
          each &&
          Math.max(-(each.lower ?? each.mean), each.upper ?? each.mean) > NEAR_BOUND * bound,
      );
    if (reach)
      warnings.push({
        code: 'near-bound',
        message: `${name} comes close to ±${bound}, beyond which the sampler does not go, so its estimates are cut off. Narrow its prior, or declare it on a smaller scale.`,
      });
  }
}

/** As they were written, such as "normal(0, spread)". What is deeper than a few calls is left out. */
function priorsIn(graph: readonly StoredStep[]): Record<string, string> {
  const written = (argument: StoredArgument, depth: number): string => {
    if (typeof argument !== 'object' || argument === null) return String(argument);
    if (!('step' in argument)) return argument.map((each) => written(each, depth)).join(', ');
    const { call, args } = graph[argument.step];
    if (DECLARATIONS.includes(call)) return inWords(args[0] as string);
    if (call === 'at') return `${written(args[0], depth)} ${Number(args[1]) + 1}`;
    if (call.startsWith('by')) return 'known values';
    return depth === 0 ? '…' : `${call}(${written(args, depth - 1)})`;
  };
  const priors = new Map<string, Set<string>>();
  for (const { call, args } of graph) {
    if (!DECLARATIONS.includes(call)) continue;
    const name = inWords(args[0] as string);
    priors.set(name, (priors.get(name) ?? new Set<string>()).add(written(args[1], 3)));
  }
  return Object.fromEntries([...priors].map(([name, all]) => [name, [...all].join(', then ')]));
}
