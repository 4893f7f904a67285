/** Every statistic, written plainly from its definition, on a list of cells. */
import { forEachInLine } from '../../../src/data/responses.js';
import { sigmoid } from '../../../src/math/special.js';
import * as extended from '../../../bench/oracle/extended-likelihood.js';
import * as gcm from '../../../bench/oracle/gcm.js';
import { mean } from '../../support/models.js';

const sum = (values) => values.reduce((total, value) => total + value, 0);

export function cellsOf(data, side) {
  const cells = [];
  for (let line = 0; line < data[side].count; line++) {
    forEachInLine(data[side], line, (other, label) => {
      const [respondent, item] = side === 'byItem' ? [other, line] : [line, other];
      cells.push({ respondent, item, label });
    });
  }
  return cells;
}

/** A draw of either family, as the statistics below see it. */
export function viewOf({ specification, data }, state) {
  const cultureOf = ({ respondent }) => state.culture?.[respondent] ?? 0;
  const columnOf = (cell) => cultureOf(cell) * data.items.length + cell.item;
  const keyOf = (cell) => state.key[columnOf(cell)];
  return {
    kinds: data.byItem.labels,
    ability: state.ability,
    cultureOf,
    keyOf,
    knowing: (cell) => sigmoid(state.ability[cell.respondent] - state.difficulty[columnOf(cell)]),
    chance: ({ label, ...cell }) =>
      specification.cultures === undefined
        ? gcm.responseProbability(state, cell.respondent, cell.item, label, keyOf(cell))
        : extended.responseProbability(
            data,
            state,
            { ...cell, culture: cultureOf(cell), key: keyOf(cell) },
            label,
          ),
  };
}

function scramble(word) {
  const once = Math.imul(word ^ (word >>> 16), 0x85ebca6b);
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
  return twice ^ (twice >>> 16);
}

/** The kernel's random numbers. */
export function uniformAt(keys, draw, response) {
  const [first, second] = keys[draw];
  return (scramble(scramble((response + first) | 0) ^ second) + 0.5) / 2 ** 32 + 0.5;
}

/** By the inverse distribution function, with the observed response last. */
export function replicateOf(state, cells, keys, draw) {
  return cells.map((cell, index) => {
    let left = uniformAt(keys, draw, index);
    const others = [...Array(state.kinds).keys()].map((label) => ({ ...cell, label }));
    return (
      others.find((other) => other.label !== cell.label && (left -= state.chance(other)) < 0) ??
      cell
    );
  });
}

export function chanceRight(state, cell) {
  return state.chance({ ...cell, label: state.keyOf(cell) });
}

export function deviance(state, cells) {
  return -2 * sum(cells.map((cell) => Math.log(state.chance(cell))));
}

/** For yes/no, the hit rate minus the false-alarm rate; and else agreement less that of a shuffle. */
export function discrimination({ kinds, keyOf }, cells) {
  const rate = (answer) =>
    mean(cells.filter((cell) => keyOf(cell) === answer).map(({ label }) => label));
  if (kinds === 2) return rate(1) - rate(0) || 0;
  const shuffled = cells.flatMap((cell) => cells.map(({ label }) => label === keyOf(cell)));
  return mean(cells.map((cell) => cell.label === keyOf(cell))) - mean(shuffled);
}

export function knowledge({ knowing }, cells) {
  return mean(cells.map(knowing));
}

export function thirdsMisfit(state, cells) {
  const ranked = state.ability.toSorted();
  const cuts = [1, 2].map((third) => ranked[Math.floor((third * ranked.length) / 3)]);
  const thirdOf = ({ respondent }) => cuts.filter((cut) => state.ability[respondent] >= cut).length;
  const terms = [0, 1, 2].flatMap((third) =>
    [false, true].map((isRight) => {
      const group = cells.filter((cell) => thirdOf(cell) === third);
      const seen = group.filter((cell) => (cell.label === state.keyOf(cell)) === isRight).length;
      const right = sum(group.map((cell) => chanceRight(state, cell)));
      const expected = isRight ? right : group.length - right;
      return seen && seen * Math.log(seen / expected);
    }),
  );
  return cells.length < 10 ? 0 : 2 * sum(terms);
}

function covariance(left, right) {
  const [leftMean, rightMean] = [mean(left), mean(right)];
  const products = left.map((value, index) => (value - leftMean) * (right[index] - rightMean));
  return sum(products) / (left.length - 1);
}

/** Of every label's indicator, summed. Halved, it is the plain covariance where labels are 0 and 1. */
function labelCovariance(left, right) {
  const indicator = (labels, label) => labels.map((each) => Number(each === label));
  return (
    sum(
      [...new Set(left)].map((label) =>
        covariance(indicator(left, label), indicator(right, label)),
      ),
    ) / 2
  );
}

export function varianceOfVariances(cells, items) {
  const variances = Array.from({ length: items }, (_, item) =>
    cells.filter((cell) => cell.item === item).map(({ label }) => label),
  )
    .filter((labels) => labels.length > 1)
    .map((labels) => labelCovariance(labels, labels));
  return covariance(variances, variances);
}

/** The two respondents' cells, on the items that each answered once. */
export function sharedCells(cells, first, second) {
  const [left, right] = [first, second].map((respondent) => {
    const row = cells.filter((cell) => cell.respondent === respondent);
    return row.filter(({ item }) => row.filter((cell) => cell.item === item).length === 1);
  });
  return left.flatMap((cell) => {
    const other = right.find(({ item }) => item === cell.item);
    return other ? [[cell, other]] : [];
  });
}

export function correlation(shared, valueOf, together = covariance) {
  const [left, right] = [0, 1].map((side) => shared.map((pair) => valueOf(pair[side])));
  const spreads = [together(left, left), together(right, right)];
  return Math.min(...spreads) < 1e-20
    ? 0
    : together(left, right) / Math.sqrt(spreads[0] * spreads[1]);
}

/** By Jacobi's rotations, largest first. */
export function eigenvalues(rows) {
  const matrix = rows.map((row) => [...row]);
  for (let round = 0; round < 12; round++) {
    for (let p = 0; p < matrix.length; p++) {
      for (let q = 0; q < p; q++) {
        const angle = Math.atan((2 * matrix[p][q]) / (matrix[q][q] - matrix[p][p])) / 2 || 0;
        const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
        for (const row of matrix)
          [row[p], row[q]] = [cos * row[p] - sin * row[q], sin * row[p] + cos * row[q]];
        const [upper, lower] = [matrix[p], matrix[q]];
        matrix[p] = upper.map((value, index) => cos * value - sin * lower[index]);
        matrix[q] = upper.map((value, index) => sin * value + cos * lower[index]);
      }
    }
  }
  return matrix.map((row, index) => row[index]).sort((a, b) => b - a);
}

export function correlationEigenvalues(cells, respondents) {
  return eigenvalues(
    respondents.map((first) =>
      respondents.map((second) =>
        first === second
          ? 1
          : correlation(sharedCells(cells, first, second), ({ label }) => label, labelCovariance),
      ),
    ),
  );
}
