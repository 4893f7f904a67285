/** The columns that describe respondents, and that `--covariates` or `--keep` names. */
import { InputError } from '../platform/errors.js';
import type { Trait } from './covariates.js';
import { matching } from './matching.js';
import type { MeaningOptions, Purpose, ReadOptions } from './options.js';
import { counted, quote, quoteSome } from './phrases.js';
import type { Responses } from './responses.js';
import { findColumn } from './tables/select.js';
import type { Table } from './tables/table.js';

export interface TraitColumn extends Omit<Trait, 'texts'> {
  readonly option: 'covariates' | 'keep';
  readonly column: number;
}

/** `sex=female` is the column `sex`, and a category of it. */
function split(names: readonly string[], entry: string | number): [string | number, string?] {
  const at = String(entry).lastIndexOf('=');
  if (typeof entry === 'number' || at < 1 || matching(names, entry).length > 0) return [entry];
  return [entry.slice(0, at), entry.slice(at + 1)];
}

/**
 * By name or position; failing that, by the wording of a survey's question, or a word that only it has.
 *
 * @param ofRun The table may lack its covariates. None of its items is taken for one.
 */
export function findTraits(
  table: Table,
  options: MeaningOptions,
  ofRun: Purpose['ofRun'] = { covariates: [], items: [] },
): TraitColumn[] {
  const { names, header } = table;
  const words = (text: string): string =>
    ` ${text
      .toLowerCase()
      .replace(/[^\p{L}\d]+/gu, ' ')
      .trim()} `;
  const texts = (header.texts ?? names).map(words);
  const worded = (wanted: string | number): number[] => {
    const sought = words(String(wanted));
    const within = [...texts.keys()].filter((column) => texts[column].includes(sought));
    return texts.includes(sought) ? [texts.indexOf(sought)] : within;
  };
  const find = (option: TraitColumn['option'], entry: string | number): TraitColumn => {
    const [wanted, reference] = split(names, entry);
    if (matching(names, wanted).length === 0 && worded(wanted).length === 1)
      return { option, column: worded(wanted)[0], name: String(wanted), reference };
    const column = findColumn(table, wanted, `--${option}`);
    return { option, column, name: table.title(column), reference };
  };
  const isWorded = (name: string): boolean =>
    worded(name).length === 1 && !ofRun.items.includes(table.title(worded(name)[0]));
  const present = ofRun.covariates.filter(
    (name) => matching(names, name).length > 0 || isWorded(name),
  );
  return (['covariates', 'keep'] as const).flatMap((option) => {
    const entries = options[option] ?? (option === 'covariates' ? present : []);
    return (isList(entries) ? entries : []).map((entry) => find(option, entry));
  });
}

function isList(entries: object): entries is readonly (string | number)[] {
  return Array.isArray(entries);
}

/** @param found Where the responses come straight from a table. */
export async function withTraits(
  responses: Responses,
  options: ReadOptions,
  found?: readonly TraitColumn[],
): Promise<Responses> {
  const [covariates, kept] = (['covariates', 'keep'] as const).map((option) => {
    const entries = options[option];
    const traits = entries ? traitsOf(responses, option, entries, found) : [];
    const repeated = traits.find(({ name }, at) => traits.findIndex((t) => t.name === name) < at);
    if (repeated) throw new InputError(`--${option} names ${quote(repeated.name)} twice.`);
    return traits;
  });
  const keptColumns = kept.map(({ name, texts }) => ({ name, texts }));
  const described = kept.length > 0 ? { ...responses, keptColumns } : responses;
  if (covariates.length === 0) return described;
  return (await import('./covariates.js')).withCovariates(described, covariates, options);
}

function traitsOf(
  { respondents, otherColumns = new Map<string, string[]>() }: Responses,
  option: TraitColumn['option'],
  entries: Required<MeaningOptions>['covariates'],
  found?: readonly TraitColumn[],
): Trait[] {
  if (!isList(entries))
    return Object.entries(entries).map(([name, values]) => {
      if (values.length === respondents.length)
        return { name, texts: values.map((value) => String(value ?? '')) };
      throw new InputError(
        `${option} lists ${counted(values.length, 'value')} of ${quote(name)}, for ${counted(respondents.length, 'respondent')}. Give one for each, in order.`,
      );
    });
  const names = [...otherColumns.keys()];
  const named = (entry: string | number): Omit<Trait, 'texts'> => {
    const [wanted, reference] = split(names, entry);
    const at = /^\d+$/.test(String(wanted)) ? undefined : matching(names, wanted).at(0);
    if (at !== undefined) return { name: names[at], reference };
    throw new InputError(
      `${option} names ${quote(String(wanted))}, but these responses have ${names.length > 0 ? `only the further columns ${quoteSome(names)}` : 'no further columns'}. ` +
        'Give it to readResponses, or list its values, as in { age: [31, 45] }.',
    );
  };
  const columns = found?.filter((each) => each.option === option) ?? entries.map(named);
  return columns.map((each) => ({ ...each, texts: otherColumns.get(each.name) ?? [] }));
}
