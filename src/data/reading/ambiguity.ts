/** The refusal of a file that can be read in more than one way. */
import { InputError } from '../../platform/errors.js';
import { flagOf } from '../../platform/option-rules.js';
import { shellWord } from '../../platform/shell.js';
import type { ReadOptions } from '../options.js';

export type Alternative = readonly [meaning: string, options: ReadOptions];

export class AmbiguityError extends InputError {
  /**
   * @param doubt What is unclear, as a sentence without its stop.
   * @param advice Any more, after the alternatives, with its leading space.
   */
  constructor(
    readonly doubt: string,
    readonly alternatives: readonly Alternative[],
    readonly advice = '',
  ) {
    super(describe(doubt, alternatives, asFlags) + advice);
  }

  override messageForLibrary(): string {
    return (
      describe(this.doubt, this.alternatives, asObject) +
      new InputError(this.advice).messageForLibrary()
    );
  }
}

function describe(
  doubt: string,
  alternatives: readonly Alternative[],
  write: (options: ReadOptions) => string,
): string {
  const choices = alternatives.map(([meaning, options]) => `If ${meaning}, use ${write(options)}`);
  return `${[doubt, ...choices].join('. ')}.`;
}

function asFlags(options: ReadOptions): string {
  const flags = Object.entries(options).map(([name, value]: [string, unknown]) => {
    if (typeof value === 'boolean') return flagOf(value ? name : `no-${name}`);
    const parts = Array.isArray(value)
      ? value.map((part) => String(part).replaceAll(',', '\\,'))
      : typeof value === 'object'
        ? Object.entries(value ?? {}).map((condition) => condition.join('='))
        : [value as string];
    return `${flagOf(name)} ${shellWord(parts.join())}`;
  });
  return flags.join(' ');
}

function asObject(options: ReadOptions): string {
  const fields = Object.entries(options).map(
    ([name, value]) => `${name}: ${JSON.stringify(value)}`,
  );
  return `\`${fields.join(', ')}\``;
}
