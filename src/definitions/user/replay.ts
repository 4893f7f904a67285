/**
 * Makes a statement from a graph of calls, whether just recorded or read from a saved run. Nothing in
 * it is trusted: a call is one of `CALLS`, and each argument is checked before it is passed on.
 */
import { listed, quote } from '../../data/phrases.js';
import type { Statement } from '../../model/statement.js';
import { InputError } from '../../platform/errors.js';
import { isRecord } from '../../platform/option-rules.js';
import type { StoredStep } from '../../store/schema.js';
import { CALLS } from './calls.js';
import { requireName } from './names.js';

const MOST_STEPS = 50_000;

/** No call takes more than a list of lists. */
const DEEPEST_LIST = 2;

export const DECLARATIONS = ['global', 'respondent', 'item'];

/** What each call that ends a line of a statement is about. */
const SUBJECTS: Partial<Record<string, (name: string) => string>> = {
  ...Object.fromEntries(
    DECLARATIONS.map((call) => [call, (name: string) => `the prior of ${name}`]),
  ),
  ...Object.fromEntries(
    ['response', 'chances', 'levels'].map((call) => [call, () => 'the response']),
  ),
  derive: (name) => name,
};

export function replay(model: Statement, graph: unknown): void {
  if (!Array.isArray(graph) || !graph.every(isStep))
    throw new InputError('Its graph is not a list of known calls.');
  if (graph.length > MOST_STEPS)
    throw new InputError(`It makes ${graph.length} calls, and the most is ${MOST_STEPS}.`);
  for (const { call, args } of graph)
    if ([...DECLARATIONS, 'derive', 'axis'].includes(call)) requireName(args[0]);
  if (graph.filter(({ call }) => SUBJECTS[call]?.('') === 'the response').length > 1)
    throw new InputError('It states the response twice. Keep one.');

  const results: unknown[] = [];
  const resolve = (argument: unknown, depth = 0): unknown => {
    if (Array.isArray(argument) && depth < DEEPEST_LIST)
      return argument.map((each) => resolve(each, depth + 1));
    if (typeof argument !== 'object' || argument === null) return argument;
    const { step } = argument as { step?: unknown };
    return Number.isInteger(step) ? results[step as number] : undefined;
  };
  for (const [index, { call, args }] of graph.entries()) {
    try {
      results.push(
        run(
          model,
          call,
          args.map((each) => resolve(each)),
        ),
      );
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      throw new InputError(`${contextOf(graph, index)}${error.message}`);
    }
  }
}

function isStep(step: unknown): step is StoredStep {
  return (
    isRecord(step) &&
    typeof step.call === 'string' &&
    (Object.hasOwn(CALLS, step.call) || step.call === 'vector') &&
    Array.isArray(step.args)
  );
}

function run(model: Statement, call: string, args: readonly unknown[]): unknown {
  if (call === 'vector')
    throw new InputError('A vector can only be the whole prior of a variable.');
  const { takes, run } = CALLS[call];
  const rules = 'each' in takes ? args.map(() => takes.each) : takes;
  if (args.length !== rules.length)
    throw new InputError(`${call} takes ${rules.length} arguments, not ${args.length}.`);
  rules.forEach(([test, expected], place) => {
    if (!test(args[place]))
      throw new InputError(
        `Argument ${place + 1} of ${call} must be ${expected}, not ${shown(args[place])}.`,
      );
  });
  return run(model, ...(args as never[]));
}

function shown(value: unknown): string {
  if (Array.isArray(value)) {
    const odd: unknown[] = value.flat().filter((each) => !isRecord(each) && !Number.isFinite(each));
    return odd.length > 0 ? `a list that holds ${shown(odd[0])}` : `a list of ${value.length}`;
  }
  if (typeof value === 'string') return quote(value);
  if (typeof value === 'boolean') return `${value}: compare values with equal or less`;
  if (typeof value === 'function') return 'a function';
  if (!isRecord(value)) return String(value);
  return 'declare' in value ? 'this distribution' : 'a value';
}

/** Such as "In the response, beside ability: ". A line's calls come just before the one that ends it. */
function contextOf(graph: readonly StoredStep[], index: number): string {
  const stepOf = (argument: unknown): StoredStep | undefined =>
    graph[Number((argument as { step?: unknown } | null)?.step)];
  const nameOf = (step?: StoredStep): string[] =>
    step?.call === 'at'
      ? [stepOf(step.args[0])].flatMap((whole) => (whole?.call === 'at' ? [] : nameOf(whole)))
      : step && DECLARATIONS.includes(step.call)
        ? [step.args[0] as string]
        : [];
  const end = graph.slice(index).find(({ call }) => call in SUBJECTS);
  const isOwn = ['axis', 'shift', 'stretch', 'sign', 'regularize', 'exchangeable'].includes(
    graph[index].call,
  );
  const subject = isOwn || !end ? graph[index].call : SUBJECTS[end.call]?.(end.args[0] as string);
  const beside = new Set(graph[index].args.flat().flatMap((each) => nameOf(stepOf(each))));
  return `In ${subject}${beside.size > 0 ? `, beside ${listed([...beside], 'and')}` : ''}: `;
}
