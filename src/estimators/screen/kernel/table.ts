/** The responses, as src/data/responses.ts holds them. */

export type Numbers = StaticArray<f64>;
export type Words = StaticArray<i32>;

export function numbers(length: i32): Numbers {
  return new StaticArray<f64>(length);
}

export function words(length: i32): Words {
  return new StaticArray<i32>(length);
}

export class Lines {
  constructor(
    public count: i32,
    public kinds: i32,
    public starts: Words,
    public others: Words,
  ) {}

  /** Where a line's responses of one kind begin, and so where those of the kind before end. */
  start(line: i32, kind: i32): i32 {
    return this.starts[line * this.kinds + kind];
  }

  tally(line: i32, kind: i32): i32 {
    return this.start(line, kind + 1) - this.start(line, kind);
  }
}

export class Table {
  /** @param choices For each item, a bit for each label that it offers. Empty if all offer every one. */
  constructor(
    public labels: i32,
    public rows: Lines,
    public columns: Lines,
    public choices: Words,
  ) {}

  offers(item: i32, label: i32): bool {
    return this.choices.length == 0 || ((this.choices[item] >>> label) & 1) == 1;
  }
}

export function table(
  labels: i32,
  kinds: i32,
  choices: Words,
  rowStarts: Words,
  items: Words,
  columnStarts: Words,
  respondents: Words,
): Table {
  const rows = new Lines((rowStarts.length - 1) / kinds, kinds, rowStarts, items);
  const columns = new Lines((columnStarts.length - 1) / kinds, kinds, columnStarts, respondents);
  return new Table(labels, rows, columns, choices);
}

export function sigmoid(value: f64): f64 {
  return 1 / (1 + Math.exp(-value));
}

export function within(limit: f64, value: f64): f64 {
  return value > limit ? limit : value < -limit ? -limit : value;
}
