/** Options by their rules. */
import { checkOptions, refuseUnknownOptions, type Rule } from '../platform/option-rules.js';

/**
 * @param others Options that a later step has the rules for.
 * @throws InputError for an option that breaks its rule, or is unknown.
 */
export function checkAllOptions(
  options: object,
  rules: Readonly<Record<string, Rule>>,
  others: readonly string[] = [],
): void {
  checkOptions(options, rules);
  refuseUnknownOptions(options, [...Object.keys(rules), ...others]);
}

/** Those of `options` that are given, and that `rules` has a rule for. */
export function pick<Options extends object, Name extends keyof Options>(
  options: Options,
  rules: Readonly<Record<Name, unknown>>,
): Pick<Options, Name> {
  const own = Object.entries(options).filter(
    ([name, value]) => value !== undefined && Object.hasOwn(rules, name),
  );
  return Object.fromEntries(own) as Pick<Options, Name>;
}
