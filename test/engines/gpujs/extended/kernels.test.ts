/** The kernels, and the host's sums over their cells, against the float64 likelihood. */
import fc from 'fast-check';
import { afterAll, assert, beforeAll, describe, test } from 'vitest';
import { lineLength } from '../../../../src/data/responses.js';
import { layOutCells } from '../../../../src/engines/gpujs/extended/cells.js';
import { sortKeys } from '../../../../src/engines/gpujs/extended/key-priors.js';
import { createParts } from '../../../../src/engines/gpujs/extended/parts.js';
import {
  CURRENT,
  followMemberships,
  proposing,
} from '../../../../src/engines/gpujs/extended/state.js';
import { openDevice } from '../../../../src/engines/gpujs/runtime/device.js';
import { CompiledPasses } from '../../../../src/engines/gpujs/runtime/passes.js';
import { openRuntime } from '../../../../src/engines/gpujs/runtime/runtime.js';
import { drawDirichlet, randomStream } from '../../../../src/math/random.js';
import { logAddExp } from '../../../../src/math/special.js';
import {
  columnLogLikelihood,
  keyPrior,
  rowLogLikelihood,
} from '../../../../src/models/extended/likelihood.js';
import { hasAdapter } from '../../../support/adapter.js';
import { range } from '../../../support/chains.js';
import { simulatedExtendedModel, stateOfChain } from '../../../support/extended-models.js';

const CHAINS = 5;

/** With the reach of ability and difficulty, and that of the other logits. */
const CASES = [
  [
    'latent cultures',
    { respondents: 6, items: 9, cultures: 3, dontKnow: true, density: 0.7 },
    20,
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
    20,
    4,
  ],
  ['32 labels', { respondents: 4, items: 6, labels: 32, menus: [0xffffffff, 0x80000101] }, 20, 5],
  ['long rows', { respondents: 1, items: 1100, name: 'gcm2d' }, 3, 3],
  ['long columns', { respondents: 1100, items: 1, name: 'gcm2g' }, 3, 3],
];

function scatter(state, random, reach, otherReach) {
  const uniform = (radius) => radius * (2 * random() - 1);
  for (const axis of state.axes) {
    const radius = ['ability', 'difficulty'].includes(axis.parameter) ? reach : otherReach;
    for (const { logits, odds } of [axis.current, axis.proposed]) {
      logits.set(logits.map(() => uniform(radius)));
      odds.set(logits.map(Math.exp));
    }
    if (state.model.specification.hierarchical)
      axis.locations.set(axis.locations.map(() => uniform(radius / 2)));
  }
  const { labels, knownCultures, specification } = state.model;
  state.keys.set(state.keys.map(() => Math.floor(random() * labels)));
  state.memberships.set(
    state.memberships.map(
      (_, slot) =>
        knownCultures?.[Math.floor(slot / CHAINS)] ?? Math.floor(random() * specification.cultures),
    ),
  );
  followMemberships(state);
  for (const chain of range(CHAINS)) {
    drawDirichlet(random, range(labels).fill(1)).forEach((rate, label) => {
      state.baseRates[label * CHAINS + chain] = rate;
    });
  }
}

/** A response has two factors, in up to two states, each with about four roundings of 6e-8. */
function expectNear(actual, expected, responses) {
  assert(Math.abs(actual - expected) < 1e-6 * (1 + responses), `${actual} is not ${expected}`);
}

async function checkRows(parts, passes) {
  const { data, pivot, specification } = parts.state.model;
  const rows = parts.rows.createTarget();
  await parts.rows.weigh(passes, CURRENT, rows);
  for (const chain of range(CHAINS)) {
    const state = stateOfChain(parts, chain, parts.state.items.current);
    state.culture.forEach((own, row) => {
      (pivot ? range(specification.cultures) : [own]).forEach((culture, copy) => {
        const actual = rows[(copy * state.culture.length + row) * CHAINS + chain];
        const expected = rowLogLikelihood(data, state, row, culture);
        expectNear(actual, expected, lineLength(data.byRespondent, row));
      });
    });
  }
}

async function checkColumns(parts, passes) {
  const { model, items } = parts.state;
  const { data, specification } = model;
  const [current, proposed] = [parts.columns.createEvidence(), parts.columns.createEvidence()];
  parts.columns.prepare();
  await parts.columns.weigh(passes, CURRENT, current);
  await parts.columns.weigh(
    passes,
    proposing((axis) => axis.group === items),
    proposed,
  );
  const chances = new Float64Array(model.labels * items.slots);
  parts.columns.findChances([current], items.moved, chances);
  for (const chain of range(CHAINS)) {
    const states = [items.current, items.proposed].map((which) =>
      stateOfChain(parts, chain, which),
    );
    for (const unit of range(items.units)) {
      const [item, culture] = [
        Math.floor(unit / specification.cultures),
        unit % specification.cultures,
      ];
      const joints = states.map((state) =>
        range(model.labels).map(
          (key) =>
            Math.log(keyPrior(data, state, item, key)) +
            columnLogLikelihood(data, state, { item, culture, key }),
        ),
      );
      const [before, after] = joints.map((joint) => joint.reduce(logAddExp));
      const [slot, responses] = [unit * CHAINS + chain, lineLength(data.byItem, item)];
      expectNear(
        proposed.logLikelihoods[slot] - current.logLikelihoods[slot],
        after - before,
        responses,
      );
      joints[0].forEach((joint, key) => {
        expectNear(chances[key * items.slots + slot], Math.exp(joint - before), responses);
      });
    }
  }
}

for (const mode of ['webgpu', 'webasm', 'cpu']) {
  describe.skipIf(mode === 'webgpu' && !hasAdapter)(`the extended kernels in ${mode} mode`, () => {
    let device;
    beforeAll(async () => {
      device = mode === 'webgpu' ? await openDevice(undefined) : undefined;
    });
    afterAll(() => device?.release());

    test.each(CASES)('match float64 with %s', async (_, options, reach, otherReach) => {
      const model = simulatedExtendedModel(options);
      const cells = layOutCells(model);
      const parts = createParts(model, cells, sortKeys(model), { chains: CHAINS });
      const isLong = model.data.count > 1000;
      // The long lines' buffers are small enough to need several pages.
      const plans = [cells.rows.pass, cells.columns.pass];
      const passes = new CompiledPasses(
        await openRuntime(mode, device),
        plans,
        isLong ? 2 ** 13 : 2 ** 20,
      );
      await fc.assert(
        fc.asyncProperty(fc.nat(), fc.constantFrom(1, 0.1), async (seed, share) => {
          scatter(
            parts.state,
            randomStream(String(seed), 'state'),
            share * reach,
            share * otherReach,
          );
          await checkRows(parts, passes);
          await checkColumns(parts, passes);
        }),
        { numRuns: isLong ? 1 : 4 },
      );
      passes.release();
    });
  });
}
