/** The extended model's passes over the responses, and its slopes, against the float64 likelihood. */
import { afterAll, assert, beforeAll, describe, expect, test } from 'vitest';
import { lineLength } from '../../../src/data/responses.js';
import { GpuJsCohort } from '../../../src/engines/gpujs/cohort.js';
import { createBundles } from '../../../src/engines/gpujs/host.js';
import { Kernels } from '../../../src/engines/gpujs/kernels.js';
import { openDevice } from '../../../src/engines/gpujs/runtime/device.js';
import { CompiledPasses } from '../../../src/engines/gpujs/runtime/passes.js';
import { openRuntime } from '../../../src/engines/gpujs/runtime/runtime.js';
import { Machine } from '../../../src/engines/simd/machine.js';
import { openDevice as openWebGpu } from '../../../src/engines/webgpu/device.js';
import { runStart } from '../../../src/engines/webgpu/evaluate.js';
import { Pipelines } from '../../../src/engines/webgpu/pipelines.js';
import { drawNormal, randomStream } from '../../../src/math/random.js';
import { logAddExp } from '../../../src/math/special.js';
import { recursion } from '../../../src/model/algebra.js';
import { GLOBAL, RESPONDENTS, rebuild } from '../../../src/model/expression.js';
import { findSlopes } from '../../../src/model/sweep/hamiltonian-step.js';
import { beginSweep } from '../../../src/model/sweep/plan.js';
import { planProbe } from '../../../src/model/sweep/probe.js';
import { stateOfDraw } from '../../../bench/oracle/extended-state.js';
import {
  columnLogLikelihood,
  keyPrior,
  rowLogLikelihood,
} from '../../../bench/oracle/extended-likelihood.js';
import { hasAdapter } from '../../support/adapter.js';
import { range } from '../../support/chains.js';
import { isWebGpuNamed } from '../../support/engines.js';
import { simulatedExtendedModel } from '../../support/extended-models.js';

const CHAINS = 4;
const sum = (values) => values.reduce((total, value) => total + value, 0);

/** Of an expression at one unit, in float64. Totals over units are not needed, and give 0. */
function valueOf(expression, values, unit) {
  return recursion((node, recur) => {
    if (node.operation === 'total') return 0;
    const own = node.values ?? values.get(node);
    return own ? own[node.over === GLOBAL ? 0 : unit] : rebuild(node, node.operands.map(recur));
  })(expression);
}

/** From each field's values to the state that the likelihood written by hand takes. */
function stateOf(model, values) {
  const { kept, units } = model.posterior.graph;
  const [reals, categories] = [kept.reals, kept.categories].map((quantities) =>
    quantities.flatMap(({ axis, values: expressions }) =>
      expressions.flatMap((expression) =>
        range(units[axis]).map((unit) => valueOf(expression, values, unit)),
      ),
    ),
  );
  return stateOfDraw(model, reals, categories);
}

/** By key: its log prior, and the column's log-likelihood in one culture. */
function keyWeights(
  { data, labels },
  state,
  item,
  culture,
  priorOf = (key) => keyPrior(data, state, item, key),
) {
  return range(labels).map((key) =>
    priorOf(key) > 0
      ? Math.log(priorOf(key)) + columnLogLikelihood(data, state, { item, culture, key })
      : -Infinity,
  );
}

/** With the reach of ability and difficulty, and that of the other coordinates. */
const CASES = [
  [
    'latent cultures',
    { respondents: 6, items: 9, cultures: 3, dontKnow: true, density: 0.7 },
    16,
    14,
  ],
  [
    'groups and choices',
    {
      respondents: 6,
      items: 9,
      labels: 5,
      menus: [0b00011, 0b11100, 0b01100],
      cultures: 2,
      grouped: true,
      dontKnow: true,
      hierarchical: true,
    },
    16,
    4,
  ],
  ['32 labels', { respondents: 4, items: 6, labels: 32, menus: [0xffffffff, 0x80000101] }, 16, 4],
  [
    'too many sets of choices to sort by',
    { respondents: 3, items: 40, labels: 6, menus: range(40).map((menu) => 23 + menu) },
    16,
    4,
  ],
  ['long rows', { respondents: 1, items: 1100, name: 'gcm2d', labels: 3 }, 3, 3],
  ['long columns', { respondents: 1100, items: 1, name: 'gcm2g', cultures: 2 }, 3, 3],
];

/**
 * A response has two factors, in up to two states, each with about four roundings of 6e-8. Summing
 * out a discrete variable in float32 rounds the logarithms themselves as often.
 */
function expectNear(actual, expected, responses, magnitude) {
  const bound = 1e-6 * (1 + responses) + 4 * 6e-8 * Math.abs(magnitude);
  assert(Math.abs(actual - expected) < bound, `${actual} is not ${expected}`);
}

function checkBlock(model, block, { logRatio, logLikelihood, logOdds }, before, after) {
  const { data, pivot, posterior } = model;
  const isRow = block.side === RESPONDENTS;
  const culture = posterior.blocks.filter(({ side }) => side === block.side).indexOf(block);
  const weightsOf = (state, unit) => {
    if (!isRow) return keyWeights(model, state, unit, culture);
    if (!pivot) return [rowLogLikelihood(data, state, unit, state.culture[unit])];
    return [...state.share].map(
      (share, own) => Math.log(share) + rowLogLikelihood(data, state, unit, own),
    );
  };
  logRatio.forEach((actual, unit) => {
    const responses = lineLength(isRow ? data.byRespondent : data.byItem, unit);
    const weights = weightsOf(before, unit);
    const [old, proposed] = [weights, weightsOf(after, unit)].map((each) => each.reduce(logAddExp));
    expectNear(actual, proposed - old, responses, old + proposed);
    if (isRow)
      expectNear(
        logLikelihood[unit],
        rowLogLikelihood(data, before, unit, before.culture[unit]),
        responses,
        old,
      );
    logOdds.forEach((values, value) => {
      const expected = weights[value] - weights[0];
      if (Number.isFinite(expected))
        expectNear(values[unit], expected, responses, weights[value] + weights[0]);
    });
  });
}

for (const mode of ['simd', 'wgsl', 'webgpu', 'webasm', 'cpu']) {
  const needsAdapter = mode === 'wgsl' || mode === 'webgpu';
  describe.skipIf(needsAdapter && !hasAdapter)(`the extended kernels in ${mode}`, () => {
    let device, pipelines;
    beforeAll(async () => {
      device = mode === 'webgpu' ? await openDevice(undefined) : undefined;
      pipelines = mode === 'wgsl' ? new Pipelines(await openWebGpu({})) : undefined;
    });
    afterAll(() => {
      device?.release();
      pipelines?.device.gpu.destroy();
    });

    async function run(program, write) {
      if (mode === 'wgsl') return runStart(pipelines, program, CHAINS, write);
      if (mode === 'simd') {
        const { memory, runner } = new Machine(program);
        write(memory);
        await runner.start();
        return memory;
      }
      const kernels = new Kernels(program);
      const passes = new CompiledPasses(await openRuntime(mode, device), kernels.passes, 2 ** 20);
      const [bundle] = createBundles(mode, program, 0, CHAINS);
      write(bundle.memory);
      await new GpuJsCohort(kernels, [bundle]).start(passes);
      passes.release();
      return bundle.memory;
    }

    // A software adapter takes long to compile many kernels.
    const isSlow = mode === 'webgpu' || (mode === 'wgsl' && !isWebGpuNamed);
    test.each(isSlow ? CASES.slice(0, 2) : CASES)(
      'match float64 with %s',
      async (name, options, reach, otherReach) => {
        const model = simulatedExtendedModel(options);
        const { graph, blocks } = model.posterior;
        const program = planProbe(model.posterior);
        const random = randomStream(name, 'state');
        const chains = range(CHAINS).map((chain) => {
          const values = new Map();
          for (const { name, axis, field } of graph.reals) {
            const radius =
              (['ability', 'difficulty'].includes(name) ? reach : otherReach) /
              (chain % 2 ? 10 : 1);
            for (const each of [field, program.proposals.get(field)].filter(Boolean))
              values.set(
                each,
                new Float32Array(graph.units[axis]).map(() => radius * (2 * random() - 1)),
              );
          }
          for (const { axis, field, chances } of graph.discretes)
            values.set(
              field,
              range(graph.units[axis]).map(() => Math.floor(random() * chances.length)),
            );
          return values;
        });
        const memory = await run(program, (memory) =>
          chains.forEach((values, chain) =>
            values.forEach((own, field) => memory.write([field], chain, own)),
          ),
        );

        chains.forEach((values, chain) => {
          const before = stateOf(model, values);
          blocks.forEach((block, index) => {
            const proposed = block.reals.map(({ field }) => [
              field,
              values.get(program.proposals.get(field)),
            ]);
            const { logRatio, logLikelihood, logOdds } = program.results[index];
            const read = (field) => memory.read(field, chain);
            const results = {
              logRatio: read(logRatio),
              logLikelihood: read(logLikelihood),
              logOdds: logOdds.map(read),
            };
            checkBlock(
              model,
              block,
              results,
              before,
              stateOf(model, new Map([...values, ...proposed])),
            );
          });
        });
      },
    );
  });
}

/** With the keys summed out, of standardised units, log scales and the base rate's coordinates. */
function logPosterior(model, positions) {
  const { data, specification } = model;
  const { known, keyPriors } = specification.constraints;
  const { reals } = model.posterior.graph;
  const values = new Map(positions);
  let logPrior = 0;
  for (const { name, axis, field, normal } of reals) {
    const own = positions.get(field);
    if (name.endsWith('Scale')) logPrior += own[0] - (Math.exp(own[0]) / 1.5) ** 2 / 2;
    else if (normal)
      logPrior -= sum(own.map((value) => (value / (axis === GLOBAL ? 2 : 1)) ** 2)) / 2;
    if (axis !== GLOBAL)
      values.set(
        field,
        own.map(
          (value, unit) =>
            valueOf(normal.location, values, unit) + valueOf(normal.scale, values, unit) * value,
        ),
      );
  }
  const state = stateOf(model, values);
  const { alpha, beta } = specification.priors.baseRate;
  logPrior += sum(
    [...state.baseRate].map((rate, label) => (label ? alpha : beta) * Math.log(rate)),
  );
  if (model.pivot)
    logPrior += sum(
      [...range(specification.cultures), ...state.culture].map((own) => Math.log(state.share[own])),
    );

  const ofItems = data.items.map((_, item) => {
    const priorOf = (key) => {
      if (item in known) return Number(key === known[item]);
      if (item in keyPriors) return key === 1 ? keyPriors[item] : 1 - keyPriors[item];
      return keyPrior(data, state, item, key);
    };
    const ofCultures = range(specification.cultures).map((culture) =>
      keyWeights(model, state, item, culture, priorOf).reduce(logAddExp),
    );
    return (
      sum(ofCultures) + (item in known ? Math.log(keyPrior(data, state, item, known[item])) : 0)
    );
  });
  return logPrior + sum(ofItems);
}

const small = { respondents: 5, items: 7, density: 0.7, hierarchical: true };

test.each([
  [
    'latent cultures, a known answer and a key prior',
    {
      ...small,
      cultures: 3,
      priors: { baseRate: { alpha: 2, beta: 5 } },
      constraints: { known: { 1: 0 }, keyPriors: { 2: 0.8 } },
    },
  ],
  [
    'groups, choices and "don\'t know"',
    {
      ...small,
      labels: 5,
      menus: [0b00011, 0b11100, 0b01100],
      cultures: 2,
      grouped: true,
      dontKnow: true,
      constraints: { known: { 1: 3 } },
    },
  ],
  ['gcm1 at a fixed base rate', { ...small, name: 'gcm1', fixedBaseRate: 0.3 }],
])("the Hamiltonian step's slopes match float64 with %s", async (_, options) => {
  const model = simulatedExtendedModel(options);
  const { units, reals, discretes } = model.posterior.graph;
  const sweep = beginSweep(model.posterior);
  const coordinates = reals.map((real) => {
    const [position, slope] = sweep.builder.fields('scratch', real.axis, 2);
    return { real, position, slope };
  });
  findSlopes(sweep, coordinates);
  const { builder, kinds } = sweep;
  const { memory, runner } = new Machine({
    units,
    lines: kinds.lines,
    start: builder.takeSteps(),
    sweep: [],
    memory: builder.memory(),
  });

  const random = randomStream('1', 'position');
  const positions = new Map([
    ...reals.map(({ axis, field }) => [
      field,
      range(units[axis]).map(() => Math.fround(drawNormal(random) / 2)),
    ]),
    ...discretes.map(({ axis, field, chances }) => [
      field,
      range(units[axis]).map((unit) => unit % chances.length),
    ]),
  ]);
  for (const { field } of discretes) memory.write([field], 0, positions.get(field));
  for (const { real, position } of coordinates)
    memory.write([position], 0, positions.get(real.field));
  await runner.start();

  for (const { real, slope } of coordinates) {
    const own = positions.get(real.field);
    memory.read(slope, 0).forEach((actual, unit) => {
      const [above, below] = [1e-5, -1e-5].map((step) =>
        logPosterior(model, new Map(positions).set(real.field, own.with(unit, own[unit] + step))),
      );
      expect(Math.abs(actual - (above - below) / 2e-5), real.name).toBeLessThan(
        1e-6 * model.data.count,
      );
    });
  }
});
