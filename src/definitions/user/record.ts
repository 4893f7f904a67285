/** Runs a user's function, once, and leaves its calls as plain data. `replay.ts` judges them. */
import { levelsOf, type Responses } from '../../data/responses.js';
import { Call, TERM, type Layout, type Statement, type UserModel } from '../../model/public.js';
import { assetPath, assetUrl } from '../../platform/assets.js';
import { InputError, messageOf } from '../../platform/errors.js';
import type { StoredArgument, StoredStep } from '../../store/schema.js';
import { MOST_VALUES } from './calls.js';

/** @throws InputError if the function throws, or uses one name twice. */
export function record({ state }: UserModel, data: Responses): StoredStep[] {
  const recorder = new Recorder(data);
  try {
    const returned = (state as (model: Statement) => unknown)(recorder.statement());
    if (returned instanceof Promise) {
      returned.catch(() => undefined);
      throw new Error('Its function is async. Load what it needs beforehand, and drop the async.');
    }
  } catch (error) {
    const last = [...recorder.names].at(-1);
    const when = last === undefined ? 'before any variable' : `after declaring ${last}`;
    throw new InputError(`It failed ${when}${placeOf(error)}: ${messageOf(error)}`, {
      cause: error,
    });
  }
  return recorder.steps;
}

/** The line of the user's code that called ours, or that threw. */
function placeOf(error: unknown): string {
  const frames = (error instanceof Error ? (error.stack ?? '') : '').split('\n    at ').slice(1);
  const ours = ['dist/src/', 'src/'].flatMap((folder) => [
    assetUrl(folder).href,
    assetPath(folder),
  ]);
  const own = frames.find(
    (frame) => /:\d/.test(frame) && ![...ours, 'node:'].some((place) => frame.includes(place)),
  );
  const line = own?.split(':').at(-2);
  return line === undefined ? '' : `, at line ${line}`;
}

function isCall(value: unknown): value is Call {
  return typeof value === 'object' && value !== null && TERM in value;
}

class Recorder {
  readonly steps: StoredStep[] = [];
  readonly names = new Set<string>();
  private readonly places = new Map<Call, StoredArgument>();

  constructor(private readonly data: Responses) {}

  statement(): Statement {
    const { respondents, items, labels } = this.data;
    const declare =
      (side: string) =>
      (name: string, prior: unknown, layout?: Layout): never =>
        this.declare(side, name, prior, layout?.by ?? null) as never;
    const known = (call: string) => (numbers: readonly number[]) =>
      new Call(call, [Array.from(numbers)]);
    const noting =
      (call: string) =>
      (...args: unknown[]): void =>
        void this.note(new Call(call, args));
    return {
      respondents: [...respondents],
      items: [...items],
      labels: [...labels],
      global: declare('global'),
      respondent: declare('respondent'),
      item: declare('item'),
      byRespondent: known('byRespondent'),
      byItem: known('byItem'),
      axis: noting('axis'),
      response: (outcome) => {
        if (typeof outcome !== 'function') noting('response')(outcome);
        else noting('chances')(labels.map((_, label) => outcome(label)));
      },
      levels: (chanceOf) => {
        const counts = new Set(items.map((_, item) => levelsOf(this.data, item).length));
        const chancesAmong = (length: number): unknown[] =>
          Array.from({ length }, (_, level) => chanceOf(level, length));
        noting('levels')([...counts].map(chancesAmong));
      },
      derive: (name, value, layout) => {
        this.claim(name);
        noting('derive')(name, [value].flat(), layout?.by ?? null);
      },
      shift: noting('shift'),
      stretch: noting('stretch'),
      regularize: noting('regularize'),
      sign: noting('sign'),
      exchangeable: noting('exchangeable'),
    };
  }

  private claim(name: string): void {
    if (this.names.has(name)) throw new Error(`Two variables are named ${name}. Rename one.`);
    this.names.add(name);
  }

  /** A vector is one name that is declared several times. */
  private declare(side: string, name: string, prior: unknown, by: unknown): Call | Call[] {
    if (typeof name !== 'string') throw new Error(`${side} takes a name first, and then a prior.`);
    const single = (own: unknown): Call => {
      const variable = new Call(side, [name, own, by], name);
      this.note(variable);
      return variable;
    };
    const { call = '', args: [first, second] = [] } = isCall(prior) ? prior : {};
    const length = call === 'dirichlet' && Array.isArray(first) ? first.length : (first as number);
    const isList = ['vector', 'ordered', 'dirichlet'].includes(call);
    if (isList && !(Number.isInteger(length) && length >= 1 && length <= MOST_VALUES))
      throw new Error(`The ${call} of ${name} must have from 1 to ${MOST_VALUES} values.`);
    if (call === 'vector' && typeof second !== 'function')
      throw new Error(`The vector of ${name} needs a function, as in () => normal(0, 1).`);
    this.claim(name);
    if (!isList) return single(prior);

    const values: Call[] = [];
    const whole = call === 'vector' ? null : single(prior);
    const priorOf = second as (index: number, earlier: Call[]) => unknown;
    for (let index = 0; index < length; index++)
      values.push(
        whole ? new Call('at', [whole, index], name) : single(priorOf(index, [...values])),
      );
    return values;
  }

  /** Whatever is no call and no list goes in as it is, right or wrong. */
  private note(value: unknown): StoredArgument {
    if (Array.isArray(value)) return Array.from(value, (each) => this.note(each));
    if (!isCall(value)) return value as StoredArgument;
    const known = this.places.get(value);
    if (known !== undefined) return known;
    const args = value.args.map((each) => this.note(each));
    const place = { step: this.steps.push({ call: value.call, args }) - 1 };
    this.places.set(value, place);
    return place;
  }
}
