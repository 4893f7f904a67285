import { idLookup } from '../data/matching.js';
import { quote, quoteSome } from '../data/phrases.js';
import { InputError } from '../platform/errors.js';

/** The ids of the respondents, or of the items. */
export class Ids {
  private readonly indexOf: (id: string) => number | undefined;

  constructor(
    private readonly noun: string,
    private readonly ids: readonly string[],
  ) {
    this.indexOf = idLookup(ids);
  }

  quoted(unit: number): string {
    return quote(this.ids[unit]);
  }

  /** Refuses ids that the responses do not have, and a unit that is named twice. */
  resolve(given: readonly (string | number)[], by: string): number[] {
    const strangers = given.map(String).filter((id) => this.indexOf(id) === undefined);
    if (strangers.length > 0) {
      throw new InputError(
        `${by} names ${quoteSome(strangers)}, and the responses have no such ${this.noun}. ` +
          `Their ${this.noun}s are ${quoteSome(this.ids)}. Use the same ids in both.`,
      );
    }
    const units = new Set<number>();
    for (const unit of given.flatMap((id) => this.indexOf(String(id)) ?? [])) {
      if (units.has(unit))
        throw new InputError(`${by} names ${this.quoted(unit)} twice. Keep one of them.`);
      units.add(unit);
    }
    return [...units];
  }

  resolveKeys<Value>(
    byId: Readonly<Record<string, Value>> | undefined,
    by: string,
  ): [unit: number, value: Value][] {
    const values = Object.values(byId ?? {});
    return this.resolve(Object.keys(byId ?? {}), by).map((unit, index) => [unit, values[index]]);
  }
}
