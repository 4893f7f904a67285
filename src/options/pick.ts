/** Gives a step only its own options. */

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
