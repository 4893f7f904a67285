/** Reads what `--parameters` gives: an object of fields, or a result of `fit` or `simulate`. */
import { quote } from '../../data/phrases.js';
import { UNIT_FIELDS } from '../../findings/measures.js';
import { refuseWithheld } from '../../findings/withheld.js';
import { isGcmName } from '../../models/gcm/specification.js';
import { InputError } from '../../platform/errors.js';
import { displayName } from '../../platform/files.js';
import { isObject, isRecord, type Rule } from '../../platform/option-rules.js';

export type Fields = Partial<Record<string, unknown>>;

const EXAMPLE = '{"ability": [0.9, 0.6, 0.3], "bias": 0.5, "key": [1, 0, null, 1]}';

export class Given {
  /** @param name What messages call it. */
  constructor(
    readonly name: string,
    readonly fields: Fields,
    readonly isResult = false,
  ) {}

  static async load(source: string | object, signal?: AbortSignal): Promise<Given> {
    const name = typeof source === 'string' ? displayName(source) : '--parameters';
    const document =
      typeof source === 'string'
        ? await (
            await import('../../data/formats/json-document.js')
          ).readJsonDocument(source, EXAMPLE, signal)
        : source;
    if (!isRecord(document)) throw new InputError(`${name} must hold an object, like ${EXAMPLE}.`);
    const isResult = 'formatVersion' in document;
    if (isResult) refuseWithheld(document, name);
    return new Given(name, isResult ? fieldsOfResult(document, name) : document, isResult);
  }

  /** @returns `undefined` if the field is absent or `null`. */
  read(field: string, rule: Rule): unknown {
    const value = this.fields[field] ?? undefined;
    if (value !== undefined) this.require(`"${field}"`, value, rule);
    return value;
  }

  /** The same for a list, whose entries have the rule. */
  list(field: string, rule: Rule, whole: string): unknown[] | undefined {
    const values = this.read(field, [Array.isArray, whole]) as unknown[] | undefined;
    const wrong = values?.findIndex((value) => !rule[0](value)) ?? -1;
    if (wrong >= 0) this.require(`entry ${wrong + 1} of "${field}"`, values?.[wrong], rule);
    return values;
  }

  require(what: string, value: unknown, [test, expected]: Rule): void {
    if (test(value)) return;
    const shown = Array.isArray(value) ? 'a list' : isObject(value) ? 'an object' : String(value);
    throw new InputError(
      `${this.name}: ${what} is ${typeof value === 'string' ? quote(value) : shown}. It must be ${expected}.`,
    );
  }

  refuseOthers(known: readonly string[]): void {
    const other = Object.keys(this.fields).find(
      (field) => this.fields[field] !== undefined && !known.includes(field),
    );
    if (other !== undefined)
      throw new InputError(
        `${this.name} has a field ${quote(other)}. The fields are: ${known.join(', ')}.`,
      );
  }
}

/** A fit gives its posterior means, and its most probable keys and cultures. Labels become numbers. */
function fieldsOfResult(result: Fields, name: string): Fields {
  const data = fieldsOf(result.data);
  const labels: unknown[] = Array.isArray(data.labels) ? data.labels : [];
  const codeOf = (label: unknown): unknown =>
    Array.isArray(label)
      ? label.map(codeOf)
      : labels.includes(label)
        ? labels.indexOf(label)
        : label;
  const plain = (value: unknown, depth = 0): unknown => {
    if (depth > 4) return value;
    if (Array.isArray(value)) return value.map((each) => plain(each, depth + 1));
    if (!isRecord(value)) return value;
    const isByLabel = labels.length > 0 && labels.every((label) => String(label) in value);
    return isByLabel ? labels.map((label) => plain(value[String(label)], depth + 1)) : value.mean;
  };
  const plainAll = (record: unknown): Fields =>
    Object.fromEntries(
      Object.entries(fieldsOf(record)).map(([field, value]) => [field, plain(value)]),
    );
  const columnsOf = (owner: unknown, side: 'respondents' | 'items'): Fields => {
    const rows = fieldsOf(owner)[side];
    if (!Array.isArray(rows))
      throw new InputError(`${name} has no list of ${side}. Give the --json of fit or simulate.`);
    const column = (field: string, read: (value: unknown) => unknown): unknown[] | undefined => {
      const values = rows.map((row) => read(fieldsOf(row)[field]) ?? null);
      return values.some((value) => value !== null) ? values : undefined;
    };
    const variables = Object.keys(fieldsOf(rows[0])).filter(
      (field) => !UNIT_FIELDS.includes(field) || ['biasByLabel', 'culture'].includes(field),
    );
    return {
      ...Object.fromEntries(variables.map((field) => [field, column(field, plain)])),
      [side]: column('id', plain),
      ...(side === 'items' && {
        key: column('answer', codeOf),
        choices: column('choices', codeOf),
      }),
    };
  };

  const { model, baseRate, baseRateByLabel, cultures, population } = result;
  const own = (culture: unknown): Fields => {
    const { key, difficulty } = columnsOf(culture, 'items');
    return { share: fieldsOf(culture).share, key, difficulty };
  };
  /** In place of the first culture's. */
  const byCulture = (): Fields => {
    if (!Array.isArray(cultures)) return {};
    const all = cultures.map(
      (culture) => columnsOf(culture, 'items') as Record<string, unknown[] | undefined>,
    );
    const across = (field: string): unknown =>
      all[0][field]?.map((_, item) => all.map((each) => each[field]?.[item]));
    const culture = (columnsOf(result, 'respondents').culture as number[] | undefined)?.map(
      (each) => each - 1,
    );
    return {
      truth: across('truth'),
      difficulty: across('difficulty'),
      culture,
      share: cultures.map((each) => fieldsOf(each).share),
    };
  };
  return {
    ...columnsOf(result, 'respondents'),
    ...columnsOf(result, 'items'),
    ...(isGcmName(String(model))
      ? {
          ...plainAll({ baseRate, baseRateByLabel }),
          cultures: Array.isArray(cultures) ? cultures.map(own) : undefined,
          population: population ? plainAll(population) : undefined,
          dontKnow: data.dontKnow,
        }
      : { ...plainAll(result.parameters), ...byCulture(), standardScale: result.standardScale }),
    model,
    labels: data.multipleChoice ? labels.length : null,
  };
}

function fieldsOf(value: unknown): Fields {
  return isRecord(value) ? value : {};
}
