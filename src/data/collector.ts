/** Gathers the responses of one or more tables into typed arrays. */
import { InputError, type Warning } from '../platform/errors.js';
import { BLANK, cleanText, type Dictionary } from './formats/sheet.js';
import { Memberships } from './groups.js';
import { MOST_SPELLINGS, type Spelling } from './labels.js';
import { NumberReader } from './numbers.js';
import type { Table } from './tables/table.js';
import { unlabelledKeys, type ReadOptions } from './options.js';
import { quote, quoteSome } from './phrases.js';
import { MOST_LABELS } from './responses.js';
import type { TraitColumn } from './traits.js';
import { valueKey, withoutBrackets } from './values.js';

const MISSING = -1;

/** A list or an object, as JSON or as text. */
const SEVERAL_LABELS = /^(\[[^,]*,.*\]|\{.+\}|\[…\])$/;

export interface ResponseArrays {
  readonly respondent: Uint32Array;
  readonly item: Uint32Array;
  readonly label: Uint8Array | Float64Array;
}

/** A map from the dictionary's codes to integers other than zero, which stands for none. */
class CodeMap {
  private values = new Int32Array(256);

  get(code: number): number {
    return code < this.values.length ? this.values[code] : 0;
  }

  set(code: number, value: number): void {
    if (code >= this.values.length) {
      const larger = new Int32Array(2 * code);
      larger.set(this.values);
      this.values = larger;
    }
    this.values[code] = value;
  }
}

/** Ids, numbered in the order in which they first appear. */
export class Ids {
  readonly names: string[] = [];
  private readonly numbers = new CodeMap();

  constructor(private readonly dictionary: Dictionary) {}

  index(code: number): number {
    if (this.numbers.get(code) === 0)
      this.numbers.set(code, this.names.push(this.dictionary.texts[code]));
    return this.numbers.get(code) - 1;
  }

  /** Adds one that has no id, under the next number that is free. */
  addUnnamed(): number {
    for (let number = this.names.length + 1; ; number++) {
      const code = this.dictionary.code(String(number));
      if (this.numbers.get(code) === 0) return this.index(code);
    }
  }
}

export class Collector {
  readonly respondents: Ids;
  readonly items: Ids;
  readonly itemTexts = new Map<number, string>();
  spellings: Spelling[] = [];
  /** It takes the place of `spellings` if the responses are numbers. */
  readonly numbers: NumberReader | null;
  readonly warnings: Warning[] = [];
  readonly memberships = new Memberships();
  readonly otherColumns = new Map<string, string[]>();
  /** The ids in `--exclude` that no file has had yet. */
  readonly unmetExclusions: Set<string>;
  /** The keys of the cells that give no label: the missing, and "don't know". */
  private readonly unlabelledKeys: ReadonlySet<string>;
  private readonly exclusions: ReadonlySet<string>;
  private readonly dontKnowKey: string | null;
  missing = 0;
  /** The blank cells among the missing. */
  blanks = 0;
  count = 0;
  /** Whether a respondent could answer an item twice. If so, each response's line is kept. */
  mayRepeat = false;
  private table!: Table;
  private advice = '';
  private readonly files: { start: number; name: string; unit: string }[] = [];
  private line = new Uint32Array();
  private respondent = new Uint32Array();
  private item = new Uint32Array();
  private spelling: ResponseArrays['label'] = new Uint8Array();
  /** `MISSING`, or one more than the index of the spelling. */
  private readonly meanings = new CodeMap();

  constructor(
    private readonly dictionary: Dictionary,
    private readonly options: ReadOptions,
  ) {
    this.respondents = new Ids(dictionary);
    this.items = new Ids(dictionary);
    this.numbers = options.continuous || options.ranked ? new NumberReader(options) : null;
    this.unlabelledKeys = unlabelledKeys(options);
    this.exclusions = new Set(options.exclude?.map((id) => cleanText(String(id))));
    this.unmetExclusions = new Set(this.exclusions);
    this.dontKnowKey = options.dontKnow === undefined ? null : valueKey(options.dontKnow);
  }

  /** Why an id is no respondent's; or `null`, if it is one. */
  reasonToExclude(id: string, isKey: boolean, file: string): string | null {
    this.unmetExclusions.delete(id);
    if (this.exclusions.has(id)) return `--exclude names ${quote(id)}`;
    if (!isKey) return null;
    const reason = `${quote(id)} is named as an answer key`;
    this.warnings.push({
      code: 'answer-key',
      message: `${file}: ${reason}, and was left out. If it is a respondent, name it in --include.`,
    });
    return reason;
  }

  /** @param advice How to say which columns hold the responses. */
  begin(table: Table, more: number, advice: string): void {
    this.table = table;
    this.advice = advice;
    this.files.push({ start: this.count, name: table.sheet.file.name, unit: table.sheet.unit });
    this.reserve(more);
  }

  /** Makes room for more responses. Pages that are never written cost no memory. */
  reserve(more: number): void {
    if (this.count + more <= this.item.length) return;
    const { respondent, item, label } = this.arrays();
    const size = Math.max(this.count + more, 2 * this.count);
    (this.respondent = new Uint32Array(size)).set(respondent);
    (this.item = new Uint32Array(size)).set(item);
    const { line } = this;
    this.line = new Uint32Array(this.mayRepeat ? size : 0);
    this.line.set(line.subarray(0, this.count));
    (this.spelling = this.numbers ? new Float64Array(size) : new Uint8Array(size)).set(label);
  }

  /** Adds the response `code`, which stands at `row` and `column` of the table. */
  add(respondent: number, item: number, code: number, row: number, column: number): void {
    const meaning = this.meanings.get(code) || this.learn(code, row, column);
    if (meaning === MISSING) {
      this.missing++;
      if (code === BLANK) this.blanks++;
      return;
    }
    if (this.numbers === null) this.spellings[meaning - 1].count++;
    this.respondent[this.count] = respondent;
    this.item[this.count] = item;
    if (this.mayRepeat) this.line[this.count] = this.table.sheet.line(row);
    this.spelling[this.count++] = this.numbers ? this.numbers.values[meaning - 1] : meaning - 1;
  }

  /** Puts a respondent in the group that stands at `row` and `column` of the table. */
  addMember(respondent: number, row: number, column: number): void {
    const { table } = this;
    this.memberships.assign(
      respondent,
      table.sheet.text(row, column),
      () => `${table.place(row, column)}: respondent ${quote(this.respondents.names[respondent])}`,
    );
  }

  /** Keeps what `row` of the table says of a respondent. It must be the same in all their rows. */
  addTrait(respondent: number, row: number, { name, column, option }: TraitColumn): void {
    const values = this.otherColumns.get(name) ?? [];
    this.otherColumns.set(name, values);
    while (values.length <= respondent) values.push('');
    const [earlier, text] = [values[respondent], this.table.sheet.text(row, column)];
    if (text === earlier || text === '') return;
    const isGiven = (each: string): boolean => !this.unlabelledKeys.has(valueKey(each));
    if (!isGiven(earlier)) values[respondent] = text;
    else if (isGiven(text) && valueKey(text) !== valueKey(earlier))
      throw new InputError(
        `${this.table.place(row, column)}: respondent ${quote(this.respondents.names[respondent])} has ${quote(text)}, but had ${quote(earlier)} before. --${option} takes columns with one value for each respondent.`,
      );
  }

  /** Keeps a column that holds no responses, with the respondent of each row. */
  addColumn(name: string, respondents: Uint32Array, textAt: (index: number) => string): void {
    const values = this.otherColumns.get(name) ?? [];
    while (values.length < this.respondents.names.length) values.push('');
    for (let index = 0; index < respondents.length; index++)
      values[respondents[index]] ||= textAt(index);
    this.otherColumns.set(name, values);
  }

  /** Turns the responses with these spellings into missing ones. */
  drop(unwanted: readonly Spelling[]): void {
    const kept = this.spellings.filter((spelling) => !unwanted.includes(spelling));
    const moved = this.spellings.map((spelling) => kept.indexOf(spelling));
    const starts = this.files.map(({ start }) => start);
    let count = 0;
    for (let index = 0, file = 0; index < this.count; index++) {
      for (; starts[file] === index; file++) this.files[file].start = count;
      if (moved[this.spelling[index]] < 0) continue;
      this.respondent[count] = this.respondent[index];
      this.item[count] = this.item[index];
      if (this.mayRepeat) this.line[count] = this.line[index];
      this.spelling[count++] = moved[this.spelling[index]];
    }
    this.missing += this.count - count;
    this.count = count;
    this.spellings = kept;
  }

  /** Each `label` is still an index into `spellings`, unless it is a number. */
  arrays(): ResponseArrays {
    return {
      respondent: this.respondent.subarray(0, this.count),
      item: this.item.subarray(0, this.count),
      label: this.spelling.subarray(0, this.count),
    };
  }

  /** The file and line of a response. */
  placeOf(index: number): string {
    const { name, unit } = this.files.findLast(({ start }) => start <= index) ?? this.files[0];
    return `${name}, ${unit} ${this.line[index]}`;
  }

  /** The names of the pooled files that share no respondent and no item with another. */
  isolatedFiles(): string[] {
    const { files } = this;
    if (files.length < 2) return [];
    const linked = new Set<number>();
    for (const [ids, column] of [
      [this.respondents, this.respondent],
      [this.items, this.item],
    ] as const) {
      const firstFile = new Int32Array(ids.names.length).fill(-1);
      for (const [file, { start }] of files.entries())
        for (const id of column.subarray(start, files.at(file + 1)?.start ?? this.count)) {
          if (firstFile[id] < 0) firstFile[id] = file;
          else if (firstFile[id] !== file) linked.add(file).add(firstFile[id]);
        }
    }
    return files.filter((_, file) => !linked.has(file)).map(({ name }) => name);
  }

  private learn(code: number, row: number, column: number): number {
    const { table } = this;
    const text = withoutBrackets(this.dictionary.texts[code]);
    const key = valueKey(text);
    let meaning = MISSING;
    const isResponse =
      !this.unlabelledKeys.has(key) ||
      key === this.dontKnowKey ||
      (code === BLANK && this.options.blankIs === 'no');
    if (isResponse && this.numbers) {
      const [place, hint] = [() => table.place(row, column), () => this.advice + table.hint(row)];
      meaning = this.numbers.read(text, key, place, hint);
    } else if (isResponse) {
      const expected = this.options.multipleChoice ? `up to ${MOST_LABELS}` : 'two';
      const place = table.place(row, column);
      const hint = this.advice + table.hint(row);
      if (SEVERAL_LABELS.test(text))
        throw new InputError(
          `${place}: ${quote(text)} is not one label. Give each response one, or each label a yes/no column.${hint}`,
        );
      if (this.spellings.length === MOST_SPELLINGS)
        throw new InputError(
          `${place}: the responses take hundreds of values, such as ` +
            `${quoteSome(this.spellings.slice(-3).map((spelling) => spelling.text))}, ` +
            `where ${expected} are expected.${hint}`,
        );
      meaning = this.spellings.push({ text, key, place, hint, count: 0 });
    }
    this.meanings.set(code, meaning);
    return meaning;
  }
}
