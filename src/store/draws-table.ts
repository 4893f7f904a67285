/** A run's draws as the CSV that R's `posterior::as_draws_df` takes. */
import { runStart } from '../models/draws.js';
import type { Model } from '../models/model.js';
import type { RunState } from '../sampling/run-state.js';
import { csvHeader } from './csv.js';
import { chainNumbers, namedVariables } from './draw-names.js';

/** As many as bring a float32 back exactly. */
export const FLOAT32_DIGITS = 9;

/** As Stan names them, such as `difficulty[2,17]`, but with the last index varying fastest. */
export function drawColumns(model: Model): string[] {
  const scalars = namedVariables(model).flatMap(({ name, axes }) => {
    if (axes.length === 0) return [name === 'lp' ? 'lp__' : name];
    const indices = axes.reduce<number[][]>(
      (outer, { length }) =>
        outer.flatMap((start) => Array.from({ length }, (_, place) => [...start, place + 1])),
      [[]],
    );
    return indices.map((index) => `${name}[${index.join()}]`);
  });
  return ['.chain', '.iteration', 'superchain', ...scalars];
}

/** A row for each draw, a chain at a time. */
export function* drawsTable(model: Model, { plan, sample }: RunState): Generator<string> {
  const variables = namedVariables(model);
  const { chains, superchains } = chainNumbers(plan);
  yield csvHeader(drawColumns(model));
  for (let chain = 0; chain < plan.chains; chain++) {
    let iteration = 0;
    for (const block of sample.blocks) {
      const { lanes, draws } = block;
      for (let draw = 0; draw < draws; draw++) {
        let row = `${chains[chain]},${++iteration},${superchains[chain]}`;
        for (const { kind, offset, size, origin } of variables) {
          const first = runStart(block, kind, Math.floor(chain / lanes), offset);
          for (let unit = 0; unit < size; unit++) {
            const value = block[kind][first + (unit * draws + draw) * lanes + (chain % lanes)];
            row += `,${kind === 'reals' ? value.toPrecision(FLOAT32_DIGITS) : origin + value}`;
          }
        }
        yield `${row}\n`;
      }
    }
  }
}
