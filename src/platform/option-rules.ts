/** Checks options that come from untyped callers. A schema library would double start-up time. */
import { InputError } from './errors.js';

export type Test = (value: unknown) => boolean;
export type Rule = readonly [test: Test, expected: string];
export type Rules<Options> = Record<keyof Options, Rule>;

export const BOOLEAN: Rule = [(value) => typeof value === 'boolean', 'true or false'];
export const TEXT: Rule = [(value) => typeof value === 'string' && value !== '', 'some text'];
export const FILE_OR_OBJECT: Rule = [
  (value) => TEXT[0](value) || isObject(value),
  'a file or an object',
];
export const FUNCTION: Rule = [(value) => typeof value === 'function', 'a function'];
export const SIGNAL: Rule = [(value) => value instanceof AbortSignal, 'an AbortSignal'];

export function oneOf(choices: readonly unknown[]): Rule {
  return [(value) => choices.includes(value), `one of ${choices.join(', ')}`];
}

export function wholeNumber(least: number, most: number): Rule {
  return [
    (value) => Number.isInteger(value) && (value as number) >= least && (value as number) <= most,
    `a whole number from ${least} to ${most}`,
  ];
}

export function isPositive(value: unknown): value is number {
  return typeof value === 'number' && value > 0 && value < Infinity;
}

export function isObject(value: unknown): value is object {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Not a list, nor a `Map` or the like, whose entries would go unseen. */
export function isRecord(value: unknown): value is Record<string, unknown> {
  return isObject(value) && !(Symbol.iterator in value);
}

export function isListOf(test: Test, least = 1, most = Infinity): Test {
  return (value) =>
    Array.isArray(value) && value.length >= least && value.length <= most && value.every(test);
}

/** The command's flag for an option: `baseRate` is `--base-rate`. */
export function flagOf(option: string): string {
  return `--${option.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}

/** Options without a rule pass, so that a command can hand over all of its own. */
export function checkOptions(options: unknown, rules: Readonly<Record<string, Rule>>): void {
  if (!isObject(options)) throw new InputError('The options must be an object.');
  for (const [name, value] of Object.entries(options)) {
    if (value === undefined || !Object.hasOwn(rules, name)) continue;
    const [test, expected] = rules[name];
    if (test(value)) continue;
    refuseDeepNesting(value, flagOf(name));
    throw new InputError(`${flagOf(name)} must be ${expected}, not ${show(value)}.`);
  }
}

/** Far more than any setting needs, and far less than would overflow the stack. */
const DEEPEST_NESTING = 32;

/** Call it before anything recurses into a user's value. It refuses one that holds itself, too. */
export function refuseDeepNesting(value: unknown, name: string): void {
  let level = [value];
  for (let depth = 0; level.length > 0; depth++) {
    const containers = new Set(level.filter((each) => Array.isArray(each) || isRecord(each)));
    if (depth === DEEPEST_NESTING && containers.size > 0)
      throw new InputError(
        `${name} has lists or objects nested more than ${DEEPEST_NESTING} deep. Flatten it.`,
      );
    level = [...containers].flatMap((container): unknown[] => Object.values(container));
  }
}

/** A function prints nothing and returns what `--json` prints, so these ask for nothing more. */
export const PRINTING_OPTIONS = ['json', 'quiet'];

/** A misspelt option must not be passed over in silence. */
export function refuseUnknownOptions(options: object, known: readonly string[]): void {
  const unknown = Object.entries(options).find(
    ([name, value]) => value !== undefined && ![...known, ...PRINTING_OPTIONS].includes(name),
  );
  if (unknown?.[0] === 'strict')
    throw new InputError(
      'strict sets the exit status of the command. Drop it, and read the result\'s "converged".',
    );
  if (unknown)
    throw new InputError(
      `There is no option "${unknown[0]}". The options are: ${known.join(', ')}.`,
    );
}

function show(value: unknown): string {
  if (Array.isArray(value)) return value.map(show).join(',') || 'an empty list';
  if (typeof value === 'string') return JSON.stringify(value);
  return isObject(value) || typeof value === 'function'
    ? `a value of type ${typeof value}`
    : String(value);
}
