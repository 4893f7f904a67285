/** A table of figures from this checkout and another, which are timed by turns. */
import { processorName } from '../../src/platform/machine.js';
import { repositoryPath } from './processes.js';

export class Beside {
  private readonly table: Record<string, Record<string, number>> = {};

  constructor(private readonly base: string) {}

  /** @returns `[checkout][turn]`, with this checkout first. */
  async byTurns<Value>(
    turns: number,
    measure: (checkout: string, turn: number) => Promise<Value>,
  ): Promise<Value[][]> {
    const values: Value[][] = [[], []];
    for (let turn = 1; turn <= turns; turn++)
      for (const [at, checkout] of [repositoryPath(''), this.base].entries())
        values[at].push(await measure(checkout, turn));
    return values;
  }

  /** Adds a row: the mean of a figure in each checkout, and their ratio. */
  note<Value>(what: string, values: readonly Value[][], figure: (value: Value) => number): void {
    const [here, base] = values.map(
      (own) => own.reduce((sum, value) => sum + figure(value), 0) / own.length,
    );
    const figures = Object.entries({ here, base, ratio: here / base });
    this.table[what] = Object.fromEntries(
      figures.map(([name, value]) => [name, +value.toPrecision(3)]),
    );
    console.error(what);
  }

  print(device = processorName()): void {
    console.log(`${device}, Node.js ${process.version}`);
    console.table(this.table);
  }
}
