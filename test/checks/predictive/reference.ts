/** Every statistic, written plainly from its definition, on a list of cells. */
import { uniformAt } from '../../../src/checks/predictive/uniform.js';
import { forEachInLine } from '../../../src/data/responses.js';
import { sigmoid } from '../../../src/math/special.js';
import { responseProbability } from '../../../src/models/gcm/likelihood.js';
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

export function chance(state, { respondent, item, label }) {
  return responseProbability(state, respondent, item, label, state.key[item]);
}

export function replicateOf(state, cells, keys, draw) {
  return cells.map((cell, index) =>
    uniformAt(keys, draw, index) < 1 - chance(state, cell)
      ? { ...cell, label: 1 - cell.label }
      : cell,
  );
}

export function deviance(state, cells) {
  return -2 * sum(cells.map((cell) => Math.log(chance(state, cell))));
}

export function discrimination({ key }, cells) {
  const rate = (answer) =>
    mean(cells.filter(({ item }) => key[item] === answer).map(({ label }) => label));
  return rate(1) - rate(0) || 0;
}

export function knowledge({ ability, difficulty }, cells) {
  return mean(cells.map(({ respondent, item }) => sigmoid(ability[respondent] - difficulty[item])));
}

export function thirdsMisfit(state, cells) {
  const ranked = state.ability.toSorted();
  const cuts = [1, 2].map((third) => ranked[Math.floor((third * ranked.length) / 3)]);
  const thirdOf = ({ respondent }) => cuts.filter((cut) => state.ability[respondent] >= cut).length;
  const terms = [0, 1, 2].flatMap((third) =>
    [0, 1].map((label) => {
      const group = cells.filter((cell) => thirdOf(cell) === third);
      const seen = group.filter((cell) => cell.label === label).length;
      const expected = sum(group.map((cell) => chance(state, { ...cell, label })));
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

export function varianceOfVariances(cells, items) {
  const variances = Array.from({ length: items }, (_, item) =>
    cells.filter((cell) => cell.item === item).map(({ label }) => label),
  )
    .filter((labels) => labels.length > 1)
    .map((labels) => covariance(labels, labels));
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

export function correlation(shared, valueOf) {
  const [left, right] = [0, 1].map((side) => shared.map((pair) => valueOf(pair[side])));
  const spreads = [covariance(left, left), covariance(right, right)];
  return Math.min(...spreads) < 1e-20
    ? 0
    : covariance(left, right) / Math.sqrt(spreads[0] * spreads[1]);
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
        first === second ? 1 : correlation(sharedCells(cells, first, second), ({ label }) => label),
      ),
    ),
  );
}
