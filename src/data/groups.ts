/** Cultures that are known in advance: from a value for each respondent to `Groups`. */
import { InputError } from '../platform/errors.js';
import { cleanText } from './formats/sheet.js';
import { counted, quote, quoteSome } from './phrases.js';
import { MOST_GROUPS, type Groups } from './responses.js';
import { compareValues, missingKeys, valueKey } from './values.js';

interface Group {
  readonly key: string;
  readonly name: string;
  size: number;
}

/** Values that differ only as `North` from `north`, or `1` from `1.0`, are one group. */
export class Memberships {
  private readonly missing = missingKeys();
  private readonly byText = new Map<string, Group>();
  private readonly byKey = new Map<string, Group>();
  private readonly members = new Map<number, Group>();

  /** @param place Names the value and its respondent, should it be at fault. */
  assign(respondent: number, text: string, place: () => string): void {
    const group = this.byText.get(text) ?? this.learn(text, place);
    const earlier = this.members.get(respondent);
    if (earlier === group) return;
    if (earlier)
      throw new InputError(
        `${place()} is in the group ${quote(text)}, but was in ${quote(earlier.name)} before. ` +
          'Give each respondent one group; if groups reuse ids, join the two columns in --columns, as in village+id.',
      );
    this.members.set(respondent, group);
    group.size++;
  }

  /** Largest first. Further respondents join the groups of a run, so any number will do. */
  groups(areFurther = false): Groups {
    const groups = [...this.byKey.values()].sort(
      (first, second) => second.size - first.size || compareValues(first.key, second.key),
    );
    const names = groups.map(({ name }) => name);
    if (groups.length < 2 && !areFurther)
      throw new InputError(
        `--group puts everyone in one group, ${quoteSome(names)}, so there is nothing to compare. Drop it, or name another column.`,
      );
    if (groups.length > MOST_GROUPS || (groups[0].size === 1 && !areFurther))
      throw new InputError(
        `--group makes ${counted(groups.length, 'group')} of ${counted(this.members.size, 'respondent')}: ${quoteSome(names)}. ` +
          `It takes up to ${MOST_GROUPS}, whose members it compares. Join some of them, or name another column.`,
      );
    const ofRespondent = new Uint8Array(this.members.size);
    for (const [respondent, group] of this.members)
      ofRespondent[respondent] = groups.indexOf(group);
    return { names, ofRespondent };
  }

  private learn(text: string, place: () => string): Group {
    const key = valueKey(text);
    if (this.missing.has(key))
      throw new InputError(
        `${place()} has no group${key === '' ? '' : ` (${quote(text)} means missing)`}. ` +
          'Fill it in, or keep only the rows of named groups with --where.',
      );
    const group = this.byKey.get(key) ?? { key, name: cleanText(text), size: 0 };
    this.byKey.set(key, group);
    this.byText.set(text, group);
    return group;
  }
}

export function groupsFromList(
  values: readonly (string | number | boolean | null)[],
  respondents: readonly string[],
  areFurther = false,
): Groups {
  if (values.length !== respondents.length)
    throw new InputError(
      `group lists ${counted(values.length, 'value')} for ${counted(respondents.length, 'respondent')}. Give one for each, in order.`,
    );
  const memberships = new Memberships();
  for (const [respondent, id] of respondents.entries())
    memberships.assign(
      respondent,
      String(values[respondent] ?? ''),
      () => `Respondent ${quote(id)}`,
    );
  return memberships.groups(areFurther);
}
