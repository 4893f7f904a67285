import { forEachInLine } from '../../../src/data/responses.js';
import { createDrawBlock, runStart } from '../../../src/models/draws.js';
import { marginalColumnLogLikelihood } from '../../../bench/oracle/gcm.js';
import { responsesOf } from '../../support/models.js';

/** One chain, with `valueOf(scalar, draw)` for each real. */
export function blockOf({ shape }, draws, valueOf) {
  const block = createDrawBlock(shape, 1, 1, draws);
  for (let scalar = 0; scalar < shape.reals; scalar++)
    for (let draw = 0; draw < draws; draw++)
      block.reals[runStart(block, 'reals', 0, scalar) + draw] = valueOf(scalar, draw);
  return block;
}

/** In the order of `byItem`. */
export function cellsOf({ items, byItem }) {
  const cells = [];
  for (const item of items.keys())
    forEachInLine(byItem, item, (respondent, label) => cells.push({ respondent, item, label }));
  return cells;
}

export function without(data, cell) {
  const labels = new Map(cellsOf(data).map((c) => [`${c.respondent} ${c.item}`, c.label]));
  labels.delete(`${cell.respondent} ${cell.item}`);
  return responsesOf(
    data.respondents.length,
    data.items.length,
    (respondent, item) => labels.get(`${respondent} ${item}`) ?? null,
  );
}

/** The pointwise term by its definition, in plain float64. */
export function pointwiseTerm(data, rest, state, item) {
  return (
    marginalColumnLogLikelihood(data, state, item) - marginalColumnLogLikelihood(rest, state, item)
  );
}
