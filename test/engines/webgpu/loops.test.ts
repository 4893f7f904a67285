/** What the printed kernels do in their own way, because a chain's units are spread over threads. */
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { createResponses } from '../../../src/data/responses.js';
import { ChainMemory, RANDOM_WORDS } from '../../../src/engines/program/memory.js';
import { relabeller } from '../../../src/engines/program/relabel.js';
import { openDevice } from '../../../src/engines/webgpu/device.js';
import { runStart } from '../../../src/engines/webgpu/evaluate.js';
import { Layout } from '../../../src/engines/webgpu/layout.js';
import { Pipelines } from '../../../src/engines/webgpu/pipelines.js';
import { randomStream } from '../../../src/math/random.js';
import {
  add,
  data,
  exp,
  gather,
  GLOBAL,
  ITEMS,
  less,
  log,
  logQuotient,
  max,
  min,
  multiply,
  preceding,
  product,
  RESPONDENTS,
  responseNumber,
  sum,
  total,
  uniform,
} from '../../../src/model/expression.js';
import { Builder } from '../../../src/model/sweep/builder.js';
import { hasAdapter } from '../../support/adapter.js';
import { range } from '../../support/chains.js';
import { mean } from '../../support/models.js';

function programOf(units, build, lines) {
  const builder = new Builder(units, lines);
  const fields = build(builder);
  return { ...fields, units, start: builder.takeSteps(), sweep: [], memory: builder.memory() };
}

describe.skipIf(!hasAdapter)('printed WGSL', () => {
  let pipelines;
  beforeAll(async () => {
    pipelines = new Pipelines(await openDevice({ maxBufferBytes: 100_000 }));
  });
  afterAll(() => pipelines?.device.gpu.destroy());

  test.each([1, 128, 129, 4200])(
    'adds up all of %i units, and those before each',
    async (count) => {
      const program = programOf([1, count, 1], (builder) => {
        const [term] = builder.fields('state', RESPONDENTS, 1);
        const [before] = builder.keep(RESPONDENTS, [preceding(RESPONDENTS, term)]);
        return { term, before, all: builder.keep(GLOBAL, [total(RESPONDENTS, term)])[0] };
      });
      const termsOf = (chain) => range(count).map((unit) => (unit * 7 + chain) % 11);
      const memory = await runStart(pipelines, program, 5, (given) => {
        for (const chain of range(5)) given.write([program.term], chain, termsOf(chain));
      });
      for (const chain of range(5)) {
        let sum = 0;
        const before = termsOf(chain).map((term) => (sum += term) - term);
        expect([...memory.read(program.before, chain)]).toEqual(before);
        expect([...memory.read(program.all, chain)]).toEqual([sum]);
      }
    },
  );

  test('draws anew for each unit, each value and each repeat of a step', async () => {
    const [count, values, repeats] = [4000, 5, 2];
    const program = programOf([1, count, 1], (builder) => {
      const [sum] = builder.fields('state', RESPONDENTS, 1);
      const draw = builder.routine(() => {
        builder.assign([[sum, add(sum, ...range(values).map(() => uniform(RESPONDENTS)))]]);
      });
      range(repeats).forEach(draw);
      return { sum };
    });
    const sums = (await runStart(pipelines, program, 1, () => undefined)).read(program.sum, 0);
    const [centre, variance] = [(values * repeats) / 2, (values * repeats) / 12];
    // Four standard errors. One value drawn twice in each repeat would add 0.4 to the ratio.
    expect(Math.abs(mean(sums) - centre)).toBeLessThan(4 * Math.sqrt(variance / count));
    const ratio = mean(sums.map((sum) => (sum - centre) ** 2)) / variance;
    expect(Math.abs(ratio - 1)).toBeLessThan(4 * Math.sqrt(2 / count));
  });

  test('fuses loops, but not across a read of other units', async () => {
    const count = 600;
    const program = programOf([1, count, 1], (builder) => {
      const [value] = builder.fields('state', RESPONDENTS, 1);
      const mirror = data(RESPONDENTS, range(count).reverse());
      builder.assign([[value, add(value, 1)]]);
      builder.assign([[value, add(value, value)]]);
      const [mirrored] = builder.keep(RESPONDENTS, [gather(value, mirror)]);
      builder.assign([[value, -1]]);
      return { value, mirrored };
    });
    const { start } = new Layout(program, { reals: 0, categories: 0, probabilities: 0 });
    expect(start.map(({ members }) => members.length)).toEqual([2, 1, 1]);
    const memory = await runStart(pipelines, program, 1, (given) => {
      given.write([program.value], 0, range(count));
    });
    const doubled = range(count).map((unit) => 2 * (unit + 1));
    expect([...memory.read(program.mirrored, 0)]).toEqual(doubled.reverse());
  });

  test('takes every response of long lines, over pages, though strides of them overflow', async () => {
    const [rows, columns] = [12, 1499];
    const cells = range(rows * columns);
    const [respondent, item] = [
      cells.map((at) => at % rows),
      cells.map((at) => Math.floor(at / rows)),
    ];
    const numberAt = (row, column) => (row + column * column) % 13;
    const { byRespondent } = createResponses(
      { respondents: range(rows).map(String), items: range(columns).map(String), labels: [] },
      { respondent, item, label: cells.map((at) => numberAt(respondent[at], item[at])) },
    );
    const build = (builder) => {
      const [weight] = builder.fields('state', ITEMS, 1);
      const results = builder.keep(RESPONDENTS, [
        sum(RESPONDENTS, [multiply(responseNumber(), weight)]),
        logQuotient([product(RESPONDENTS, [add(1, weight)])], []),
      ]);
      return { weight, results };
    };
    const program = programOf([1, rows, columns], build, { [RESPONDENTS]: byRespondent });
    const weights = [1, 2 ** 30].map((scale) =>
      range(columns).map((column) => scale * (column % 7)),
    );
    const memory = await runStart(pipelines, program, 2, (given) => {
      weights.forEach((own, chain) => given.write([program.weight], chain, own));
    });
    weights.forEach((own, chain) => {
      const [sums, logs] = program.results.map((result) => [...memory.read(result, chain)]);
      const over = (term) => own.reduce((all, weight, column) => all + term(weight, column), 0);
      expect(sums).toEqual(
        range(rows).map((row) => over((weight, column) => weight * numberAt(row, column))),
      );
      for (const value of logs) expect(value / over(Math.log1p)).toBeCloseTo(1, 5);
    });
  });

  test('keeps a NaN, which is neither less nor more than anything', async () => {
    const program = programOf([1, 1, 1], (builder) => {
      const [value] = builder.fields('state', GLOBAL, 1);
      const results = [value, exp(value), log(value), min(value, 2), max(value, 2)];
      const tests = results.flatMap((result) => [less(result, 0.5), less(0.5, result)]);
      return { value, holding: builder.keep(GLOBAL, [add(...tests)])[0] };
    });
    const memory = await runStart(pipelines, program, 2, (given) => {
      [NaN, 3].forEach((value, chain) => given.write([program.value], chain, [value]));
    });
    expect([0, 1].map((chain) => memory.read(program.holding, chain)[0])).toEqual([0, 5]);
  });

  test.each([2, 7])('renames %i classes as the host does, whatever their names', async (count) => {
    const [respondents, chains] = [70, 24];
    const random = randomStream('classes', 'pivot');
    const program = programOf([1, respondents, 2], (builder) => {
      const relabelling = {
        kind: 'relabel',
        membership: builder.fields('state', RESPONDENTS, 1)[0],
        fields: range(count).map(() =>
          [GLOBAL, ITEMS].flatMap((axis) => builder.fields('state', axis, 1)),
        ),
        isDue: builder.fields('state', GLOBAL, 1)[0],
        lots: builder.fields('state', GLOBAL, count),
        pivot: range(count * respondents).map(() => random()),
      };
      builder.add(relabelling);
      return relabelling;
    });
    // Some chains have empty classes, whose names are settled by lot.
    const states = range(chains).map((chain) => ({
      members: range(respondents).map(() => Math.floor(random() * (1 + (chain % count)))),
      lots: range(count).map(() => random()),
    }));
    const write =
      (shift, isDue = 1) =>
      (memory) =>
        states.forEach(({ members, lots }, chain) => {
          const nameOf = (own) => (own + shift) % count;
          memory.write([program.membership], chain, members.map(nameOf));
          memory.write([program.isDue], chain, [isDue]);
          lots.forEach((lot, own) => {
            const fields = [program.lots[nameOf(own)], ...program.fields[nameOf(own)]];
            memory.write(fields, chain, [lot, own, 10 + own, 20 + own]);
          });
        });
    const read = (memory, fields) =>
      range(chains).map((chain) => fields.flatMap((field) => [...memory.read(field, chain)]));

    const host = new ChainMemory(
      program,
      new Float32Array(program.memory.end * chains),
      new Uint32Array(RANDOM_WORDS * chains),
      { chain: 1, unit: chains },
    );
    write(0)(host);
    relabeller(host, program)();
    const renamed = await runStart(pipelines, program, chains, write(0));
    const memberships = read(renamed, [program.membership]);
    expect(memberships).toEqual(read(host, [program.membership]));
    const byName = program.fields.map((fields) => read(renamed, fields));
    states.forEach(({ members }, chain) => {
      expect(memberships[chain].map((name) => byName[name][chain])).toEqual(
        members.map((own) => [own, 10 + own, 20 + own]),
      );
      expect(new Set(byName.map((values) => values[chain][0])).size).toBe(count);
    });
    const all = [program.membership, ...program.fields.flat()];
    const shifted = await runStart(pipelines, program, chains, write(1));
    expect(read(shifted, all)).toEqual(read(renamed, all));
    const idle = await runStart(pipelines, program, chains, write(0, 0));
    expect(read(idle, [program.membership])).toEqual(states.map(({ members }) => members));
  });
});
