/** Models and draws on which to set the checks against the float64 likelihoods. */
import { defineGcm } from '../../src/definitions/gcm.js';
import { readDraw } from '../../src/checks/subsample.js';
import { createResponses, offers } from '../../src/data/responses.js';
import { drawCategory, drawDirichlet, randomStream } from '../../src/math/random.js';
import { logit } from '../../src/math/special.js';
import { createDrawBlock, runStart } from '../../src/models/draws.js';
import { variableNamed } from '../../src/models/model.js';

/** One draw of one of the paper's models. */
export function stateAt(blocks, { reals, fixedBaseRate }, index) {
  const values = readDraw(blocks, 'reals', index);
  const key = readDraw(blocks, 'categories', index);
  const logits = (name, length) => {
    const { offset, size } = variableNamed(reals, name);
    return Float64Array.from({ length }, (_, unit) => (size ? logit(values[offset + unit]) : 0));
  };
  const respondents = variableNamed(reals, 'ability').size;
  return {
    ability: logits('ability', respondents),
    bias: logits('bias', respondents),
    difficulty: logits('difficulty', key.length),
    key,
    baseRate: fixedBaseRate === null ? logits('baseRate', 1)[0] : logit(fixedBaseRate),
  };
}

export async function modelOf(data, options, constraints) {
  const { specify, create } = defineGcm(options.model ?? 'gcm3');
  const specification = await specify(data, { options, constraints, seed: 'model' });
  return create(data, { specification, sampler: options.sampler });
}

/** The same questionnaire, with other responses. */
export function withCells(data, cells) {
  const column = (field) => cells.map((cell) => cell[field]);
  const list = { respondent: column('respondent'), item: column('item'), label: column('label') };
  return { ...data, ...createResponses(data, list) };
}

/** One chain of an extended model, whose draws are valid but owe nothing to the responses. */
export function arbitraryBlock({ data, shape, reals, categories, specification }, draws) {
  const random = randomStream('draws', 'arbitrary');
  const block = createDrawBlock(shape, 1, 1, draws);
  for (let draw = 0; draw < draws; draw++) {
    const write = (kind, scalar, value) =>
      (block[kind][runStart(block, kind, 0, scalar) + draw] = value);
    for (const { name, by, over, offset, size } of reals) {
      const units = over ? data[over].length : 1;
      const addsUp = name === 'share' || by?.includes('labels');
      for (let unit = 0; size > 0 && unit < units; unit++) {
        const rows = new Array(size / units).fill(2);
        const values = addsUp
          ? drawDirichlet(random, rows)
          : rows.map(() => 0.02 + 0.96 * random());
        values.forEach((value, row) => write('reals', offset + row * units + unit, value));
      }
    }
    for (const { name, offset, size } of categories) {
      for (let unit = 0; unit < size; unit++) {
        const weights =
          name === 'key'
            ? data.labels.map((_, label) => Number(offers(data, unit % data.items.length, label)))
            : new Array(specification.cultures).fill(1);
        write('categories', offset + unit, drawCategory(random, weights));
      }
    }
  }
  return block;
}
