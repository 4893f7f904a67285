/**
 * The posterior of a tiny data set, by Gauss-Legendre quadrature and from eqs. 6 and 7. It takes the
 * options of `fit`, with ids from 1, and shares no code with the product.
 */
const NODES = [0.1834346425, 0.5255324099, 0.7966664774, 0.9602898565];
const WEIGHTS = [0.3626837834, 0.3137066459, 0.2223810345, 0.1012285363];

/** Values and their weights: one for a fixed parameter, and else eight between the two ends. */
export function nodesOf(prior, floor = 0, ceiling = 1) {
  if (typeof prior === 'number') return [[prior, Number(prior > floor && prior < ceiling)]];
  const [alpha, beta] = prior;
  return NODES.flatMap((node, index) =>
    [-node, node].map((offset) => {
      const value = floor + ((ceiling - floor) * (1 + offset)) / 2;
      const density = value ** (alpha - 1) * (1 - value) ** (beta - 1);
      return [value, WEIGHTS[index] * (ceiling - floor) * density];
    }),
  );
}

export function exactPosterior(matrix, options) {
  const { model = 'gcm3', baseRate = 'learn', priors = {}, known = {}, order = [] } = options;
  const { fixBias = [], anchor } = options;
  const respondents = matrix.map((_, index) => index + 1);
  const items = matrix[0].map((_, index) => index + 1);
  const priorOf = (name, id) => priors[name]?.[id] ?? options[`${name}Prior`] ?? [1, 1];
  const biasPrior = (id) =>
    /2g|1/.test(model) || fixBias.includes(id) ? 0.5 : priorOf('bias', id);
  const difficultyNodes = items.map((id) =>
    nodesOf(/2d|1/.test(model) || anchor === id ? 0.5 : priorOf('difficulty', id)),
  );

  const at = { ability: [], bias: [], baseRate: [] };
  const sums = { ability: [], bias: [], baseRate: [], difficulty: [], key: [], deviance: [] };
  let total = 0;

  function likelihood(item, key, difficulty) {
    let product = 1;
    for (let row = 0; row < matrix.length; row++) {
      if (matrix[row][item] === null) continue;
      const ability = at.ability[row];
      const knows =
        (ability * (1 - difficulty)) / (ability * (1 - difficulty) + (1 - ability) * difficulty);
      const yes = key * knows + (1 - knows) * at.bias[row];
      product *= matrix[row][item] === 1 ? yes : 1 - yes;
    }
    return product;
  }

  /** Given the respondents and the base rate, items are independent. */
  function addPoint(priorWeight) {
    let weight = priorWeight;
    const means = { ...at, difficulty: [], key: [], deviance: [0] };
    items.forEach((id, item) => {
      const yes = priors.key?.[id] ?? at.baseRate[0];
      let [mass, ofDifficulty, ofKey, ofDeviance] = [0, 0, 0, 0];
      for (const key of id in known ? [known[id]] : [0, 1]) {
        for (const [difficulty, nodeWeight] of difficultyNodes[item]) {
          const chance = likelihood(item, key, difficulty);
          const share = nodeWeight * (key === 1 ? yes : 1 - yes) * chance;
          mass += share;
          ofDifficulty += share * difficulty;
          ofKey += share * key;
          ofDeviance -= share * 2 * Math.log(chance);
        }
      }
      weight *= mass;
      means.difficulty[item] = ofDifficulty / mass;
      means.key[item] = ofKey / mass;
      means.deviance[0] += ofDeviance / mass;
    });
    total += weight;
    for (const name in sums)
      means[name].forEach(
        (mean, unit) => (sums[name][unit] = (sums[name][unit] ?? 0) + weight * mean),
      );
  }

  /** An ordered ability lies under the one before it, and over the next that is fixed. */
  function abilityNodes(id) {
    const rank = order.indexOf(id);
    if (rank < 0) return nodesOf(priorOf('ability', id));
    const later = order.slice(rank + 1).map((other) => priorOf('ability', other));
    const floor = later.find((prior) => typeof prior === 'number');
    return nodesOf(priorOf('ability', id), floor, at.ability[order[rank - 1] - 1]);
  }

  const axes = [
    ...[...new Set([...order, ...respondents])].map((id) => [
      'ability',
      id,
      () => abilityNodes(id),
    ]),
    ...respondents.map((id) => ['bias', id, () => nodesOf(biasPrior(id))]),
    ['baseRate', 1, () => nodesOf(baseRate === 'learn' ? priorOf('baseRate', 1) : baseRate)],
  ];
  (function integrate(depth, weight) {
    if (depth === axes.length) return addPoint(weight);
    const [name, id, nodes] = axes[depth];
    for (const [value, nodeWeight] of nodes()) {
      at[name][id - 1] = value;
      integrate(depth + 1, weight * nodeWeight);
    }
  })(0, 1);

  return Object.fromEntries(
    Object.entries(sums).map(([name, values]) => [name, values.map((sum) => sum / total)]),
  );
}
