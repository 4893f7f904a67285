/** Takes the parameters to simulate from out of a result of `fit` or `simulate`. */
import { InputError } from '../../platform/errors.js';
import { isObject } from '../../platform/option-rules.js';

export type Fields = Partial<Record<string, unknown>>;

/** A fit gives its posterior means, and its most probable keys and cultures. Labels become numbers. */
export function fieldsOfResult(result: Fields, name: string): Fields {
  const labels: unknown = member(result.data, 'labels');
  const codeOf = (label: unknown): unknown =>
    Array.isArray(labels) && labels.includes(label) ? labels.indexOf(label) : label;
  const byLabel = (record: unknown): unknown =>
    isObject(record) && Array.isArray(labels)
      ? labels.map((label) => valueOf(member(record, String(label))))
      : null;
  const column = (owner: unknown, side: 'respondents' | 'items', field: string): unknown[] => {
    const records = member(owner, side);
    if (Array.isArray(records)) return records.map((record) => member(record, field));
    throw new InputError(`${name} has no list of ${side}. Give the --json of fit or simulate.`);
  };
  const ofRespondents = (field: string, read = valueOf): unknown =>
    unlessEmpty(column(result, 'respondents', field).map(read));
  const keyOf = (owner: unknown): Fields => ({
    difficulty: column(owner, 'items', 'difficulty').map(valueOf),
    key: column(owner, 'items', 'answer').map(codeOf),
  });

  const { cultures, population } = result;
  return {
    model: result.model,
    labels: member(result.data, 'multipleChoice') && Array.isArray(labels) ? labels.length : null,
    dontKnow: member(result.data, 'dontKnow'),
    baseRate: valueOf(result.baseRate),
    baseRateByLabel: byLabel(result.baseRateByLabel),
    respondents: column(result, 'respondents', 'id'),
    ability: ofRespondents('ability'),
    bias: ofRespondents('bias'),
    biasByLabel: ofRespondents('biasByLabel', byLabel),
    guessRate: ofRespondents('guessRate'),
    culture: ofRespondents('culture'),
    items: column(result, 'items', 'id'),
    choices: unlessEmpty(
      column(result, 'items', 'choices').map((own) => (Array.isArray(own) ? own.map(codeOf) : own)),
    ),
    ...(Array.isArray(cultures)
      ? { cultures: cultures.map((each) => ({ share: member(each, 'share'), ...keyOf(each) })) }
      : keyOf(result)),
    population: isObject(population)
      ? Object.fromEntries(
          Object.entries(population).map(([field, value]) => [
            field,
            field.endsWith('ByLabel')
              ? byLabel(value)
              : Array.isArray(value)
                ? value.map(valueOf)
                : valueOf(value),
          ]),
        )
      : null,
  };
}

function member(record: unknown, field: string): unknown {
  return (isObject(record) ? (record as Fields)[field] : null) ?? null;
}

function valueOf(value: unknown): unknown {
  return member(value, 'mean') ?? value;
}

function unlessEmpty(values: unknown[]): unknown[] | null {
  return values.some((value) => value !== null) ? values : null;
}
