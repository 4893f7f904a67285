import { expect, test } from 'vitest';
import { linkedLabels, splitLabels } from '../../../src/model/splits.js';
import { likeliestClasses } from '../../../src/model/start.js';
import { findPivot } from '../../../src/models/extended/pivot.js';
import { refuseUnsupported } from '../../../src/models/extended/unsupported.js';
import { randomStream } from '../../../src/math/random.js';
import { range } from '../../support/chains.js';
import { extendedSpecification, simulatedExtendedModel } from '../../support/extended-models.js';
import { responsesOf } from '../../support/models.js';

test('labels that no item offers together are parted first', () => {
  const choices = Uint32Array.of(0b00101, 0b10100, 0b01010);
  expect(splitLabels(linkedLabels({ labels: range(5), choices }))).toEqual([
    { left: [0, 2, 4], right: [1, 3] },
    { left: [0], right: [2, 4] },
    { left: [2], right: [4] },
    { left: [1], right: [3] },
  ]);
});

test.each([0, 8])(
  'the pivot finds a minority of %i, and leaves surplus cultures empty',
  (minority) => {
    const random = randomStream('pivot', 'responses');
    const data = responsesOf(32, 60, (row, item) => {
      const key = (item + Number(row < minority && item < 25)) % 2;
      return random() < 0.9 ? key : 1 - key;
    });
    const pivot = findPivot(data, extendedSpecification({ cultures: 3 }), 'seed');
    expect([...likeliestClasses(pivot, 32)]).toEqual(
      range(32).map((row) => Number(row < minority)),
    );
  },
);

test.each([
  [{ constraints: { order: [0, 1] } }, /--order/],
  [{ cultures: 4 }, /--cultures 4/],
  [{ hierarchical: true, constraints: { difficulty: { 0: 0.5 } } }, /--hierarchical.*--anchor/],
  [{ hierarchical: true, priors: { ability: { alpha: 2, beta: 1 } } }, /--hierarchical/],
  [{ fixedBaseRate: 0.5 }, /--base-rate/],
  [{ constraints: { keyPriors: { 0: 0.9 } } }, /key's prior/],
  [{ constraints: { bias: { 0: 0.5 } } }, /--fix-bias/],
  [{ priors: { bias: { alpha: 2, beta: 1 } } }, /Dirichlet/],
  [{ constraints: { known: { 1: 2 } } }, /--known gives item 1/],
])('with three labels, %j is refused', (options, message) => {
  const model = simulatedExtendedModel({
    respondents: 3,
    items: 2,
    labels: 3,
    menus: [0b111, 0b011],
  });
  refuseUnsupported(model.specification, model.data);
  const specification = extendedSpecification({ multipleChoice: true, ...options });
  expect(() => refuseUnsupported(specification, model.data)).toThrow(message);
});
