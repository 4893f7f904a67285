/** Sets further responses beside those of a saved run. */
import { InputError } from '../platform/errors.js';
import { extended } from './covariates.js';
import { idLookup, matching } from './matching.js';
import type { ReadOptions } from './options.js';
import { quote, quoteSome } from './phrases.js';
import * as responses from './responses.js';
import type { Responses } from './responses.js';
import { sameMeaning, valueKey } from './values.js';

export const SIDE_NAMES = ['items', 'respondents'] as const;

export type SideName = (typeof SIDE_NAMES)[number];

const UNIT = { items: 'item', respondents: 'respondent' } as const;

export class Newcomers {
  /** For each unit of the further responses, its place in the saved ones; `undefined` if it is new. */
  private readonly places: Record<SideName, (number | undefined)[]>;
  private readonly list: responses.ResponseList;
  private readonly labels: (number | undefined)[];

  /**
   * @param allNew A side whose units are new, whatever their ids.
   * @param otherLabel What a value counts as that the saved responses lack.
   */
  constructor(
    private readonly saved: Responses,
    private readonly further: Responses,
    allNew?: SideName,
    private readonly otherLabel?: number,
    private readonly options: ReadOptions = {},
  ) {
    const placesOf = (side: SideName): (number | undefined)[] => {
      const find = idLookup(saved[side]);
      return further[side].map((id) => (side === allNew ? undefined : find(id)));
    };
    this.places = { items: placesOf('items'), respondents: placesOf('respondents') };
    this.list = responses.listResponses(further.byItem);
    this.labels = responses.responseNames(further).map((_, label) => this.labelOf(label));
  }

  newUnits(side: SideName): number[] {
    return [...this.places[side].keys()].filter((unit) => this.places[side][unit] === undefined);
  }

  /** How many responses have this many new units: none, one, or both. */
  count(newUnits: number): number {
    let count = 0;
    for (let at = 0; at < this.further.count; at++)
      count += Number(
        SIDE_NAMES.filter((side) => this.placeAt(side, at) === undefined).length === newUnits,
      );
    return count;
  }

  /**
   * The saved responses, and after them the new units of one side, with their responses to saved units.
   *
   * @throws InputError for a response that the run could not have had.
   */
  joined(side: SideName): Responses {
    const { saved, further, list } = this;
    const other = side === 'items' ? 'respondents' : 'items';
    const added = this.newUnits(side);
    const placeOf = new Map(added.map((unit, at) => [unit, saved[side].length + at]));
    const old = responses.listResponses(saved.byItem);
    const all = {
      respondent: Array.from(old.respondent),
      item: Array.from(old.item),
      label: Array.from(old.label),
    };
    for (let at = 0; at < further.count; at++) {
      const [own, held] = [placeOf.get(list[UNIT[side]][at]), this.placeAt(other, at)];
      if (own === undefined || held === undefined) continue;
      all[UNIT[side]].push(own);
      all[UNIT[other]].push(held);
      all.label.push(responses.hasNumbers(saved) ? list.label[at] : this.checkedLabel(at));
    }
    const ids = { [side]: [...saved[side], ...added.map((unit) => further[side][unit])] };
    const names = {
      ...saved,
      ...ids,
      ...(side === 'items'
        ? this.ofItems(added)
        : { ...this.ofRespondents(added), ...this.traitsOf(added) }),
    };
    return { ...names, ...responses.createResponses(names, all) };
  }

  private placeAt(side: SideName, at: number): number | undefined {
    return this.places[side][this.list[UNIT[side]][at]];
  }

  /** By any of its spellings. */
  private labelOf(label: number): number | undefined {
    const keysOf = (data: Responses, at: number): string[] => {
      const spellings = data.source?.values.at(at) ?? [];
      return (spellings.length > 0 ? spellings : [responses.responseNames(data)[at]]).map(valueKey);
    };
    const own = keysOf(this.further, label);
    const known = responses.responseNames(this.saved).map((_, at) => keysOf(this.saved, at));
    const tests = [
      (a: string, b: string) => a === b,
      ...(this.saved.multipleChoice ? [] : [sameMeaning]),
    ];
    return (
      tests
        .map((isSame) =>
          known.findIndex((keys) => keys.some((key) => own.some((each) => isSame(key, each)))),
        )
        .find((at) => at >= 0) ?? this.otherLabel
    );
  }

  private checkedLabel(at: number): number {
    const { saved, further, list } = this;
    const [label, item] = [this.labels[list.label[at]], this.placeAt('items', at)];
    const isAnswer = label !== undefined && label < saved.labels.length;
    if (
      label !== undefined &&
      (!isAnswer || item === undefined || responses.offers(saved, item, label))
    )
      return label;
    const allowed = item === undefined ? saved.labels : responses.choicesOf(saved, item);
    throw new InputError(
      `${quote(further.respondents[list.respondent[at]])} gave ${quote(responses.responseNames(further)[list.label[at]])} to ${quote(further.items[list.item[at]])}, ` +
        `but the run knows only ${quoteSome(allowed)}. Spell it as those are, leave it out with --missing, or fit all the responses together.`,
    );
  }

  private ofItems(added: readonly number[]): Partial<Responses> {
    const { saved, further, labels } = this;
    const every = 2 ** saved.labels.length - 1;
    const bitsOf = (item: number): number =>
      further.choices === undefined
        ? every
        : responses
            .levelsOf(further, item)
            .reduce((bits, at) => bits | ((2 ** (labels[at] ?? NaN)) & every), 0);
    const texts = (data: Responses): readonly string[] => data.itemTexts ?? data.items;
    return {
      ...((saved.choices ?? further.choices) && {
        choices: Uint32Array.from([
          ...(saved.choices ?? saved.items.map(() => every)),
          ...added.map(bitsOf),
        ]),
      }),
      itemTexts: further.itemTexts && [
        ...texts(saved),
        ...added.map((item) => texts(further)[item]),
      ],
    };
  }

  private traitsOf(added: readonly number[]): Partial<Responses> {
    const { saved, further } = this;
    const [columns, ids] = [[...(further.otherColumns ?? [])], further.respondents];
    const names = columns.map(([name]) => name);
    const textsOf = (name: string): string[] => {
      const at = matching(names, name).at(0);
      return added.map((respondent) => (at === undefined ? '' : columns[at][1][respondent]));
    };
    const respondents = added.map((respondent) => ids[respondent]);
    return {
      covariates:
        saved.covariates && extended(saved.covariates, textsOf, respondents, this.options),
      keptColumns: further.keptColumns?.map(({ name }) => ({
        name,
        texts: [...saved.respondents.map(() => ''), ...textsOf(name)],
      })),
    };
  }

  private ofRespondents(added: readonly number[]): Partial<Responses> {
    const [{ groups }, theirs] = [this.saved, this.further.groups];
    if (groups === undefined) return {};
    if (theirs === undefined)
      throw new InputError(
        'The run has groups, so new respondents need one. Name its column with --group.',
      );
    const ofAdded = added.map((respondent) => {
      const name = theirs.names[theirs.ofRespondent[respondent]];
      if (groups.names.includes(name)) return groups.names.indexOf(name);
      throw new InputError(
        `The run has no group ${quote(name)}, only ${quoteSome(groups.names)}. Leave it out with --where, or fit all the responses together.`,
      );
    });
    return {
      groups: { ...groups, ofRespondent: Uint8Array.from([...groups.ofRespondent, ...ofAdded]) },
    };
  }
}
