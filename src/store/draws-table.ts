/** A run's draws as the CSV that R's `posterior::as_draws_df` takes. */
import { drawCount, runStart } from '../models/draws.js';
import type { Model } from '../models/model.js';
import { InputError } from '../platform/errors.js';
import type { RunState } from '../sampling/run-state.js';
import { csvHeader } from './csv.js';
import { chainNumbers, namedVariables, snakeCase, type NamedVariable } from './draw-names.js';

/** As many as bring a float32 back exactly. */
export const FLOAT32_DIGITS = 9;

export interface DrawChoice {
  /** Writes the first draw of each chain, and then one in this many. Default: 1. */
  readonly thin?: number;
  /** By name. Default: all. */
  readonly variables?: readonly string[];
  /** Names a column `x[ann]`, in place of `x[1]`. */
  readonly ids?: boolean;
}

/**
 * A row for each draw, a chain at a time. `posterior` takes any column but `.draw`, `.chain`
 * and `.iteration` for a variable, so there is no other.
 *
 * @throws InputError for a variable that the model lacks.
 */
export function drawsTable(
  model: Model,
  { plan, sample }: RunState,
  { thin = 1, variables: wanted, ids = false }: DrawChoice,
): { rows: number; columns: number; pieces: Iterable<string> } {
  const variables = chooseVariables(namedVariables(model), wanted);
  // Ids may bring a byte-order mark, which R in the C locale makes part of the first heading. Were
  // that `.chain`, all the draws would pass for one chain.
  const headings = (ids ? ['.draw'] : []).concat(
    ['.chain', '.iteration'],
    variables.flatMap((variable) => headingsOf(model, variable, ids)),
  );
  function* pieces(): Generator<string> {
    yield csvHeader(headings);
    let count = 0;
    for (const [chain, number] of chainNumbers(plan).entries()) {
      let place = 0;
      for (const block of sample.blocks) {
        const { lanes, draws } = block;
        for (let draw = 0; draw < draws; draw++, place++) {
          if (place % thin !== 0) continue;
          let row = `${ids ? `${++count},` : ''}${number},${place / thin + 1}`;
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
  const rows = plan.chains * Math.ceil(drawCount(sample.blocks) / thin);
  return { rows, columns: headings.length, pieces: pieces() };
}

/** Each may be spelt as in the CSV, the Zarr store or the result: `lp__` or `lp`, in snake or camel case. */
function chooseVariables(all: NamedVariable[], wanted?: readonly string[]): NamedVariable[] {
  const chosen = wanted?.map((text) => {
    const variable = all.find((each) => each.name === snakeCase(text) || stanName(each) === text);
    if (variable) return variable;
    throw new InputError(
      `--variables names ${JSON.stringify(text)}, which this run lacks. Choose from ${all.map(stanName).join(', ')}.`,
    );
  });
  return [...new Set(chosen ?? all)];
}

function stanName({ name }: NamedVariable): string {
  return name === 'lp' ? 'lp__' : name;
}

/** As Stan has them, such as `x[2,17]`, but with the last index varying fastest. */
function headingsOf(model: Model, variable: NamedVariable, byId: boolean): string[] {
  if (variable.axes.length === 0) return [stanName(variable)];
  const indices = variable.axes.reduce<(string | number)[][]>(
    (outer, { ids: own, length }) => {
      // `posterior` would take a comma for the start of another index.
      const ids = byId ? own?.map((id) => id.replaceAll(',', ';')) : undefined;
      return outer.flatMap((start) =>
        Array.from({ length }, (_, place) => [...start, ids?.[place] ?? place + 1]),
      );
    },
    [[]],
  );
  return indices.map((index) => `${variable.name}[${index.join()}]`);
}
