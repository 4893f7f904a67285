/** The methods that are derived, on statements beyond the paper's four. */
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { forEachInLine } from '../../src/data/responses.js';
import { POSTERIOR, Site } from '../../src/estimators/objective/surface.js';
import { fit, simulate } from '../../src/index.js';
import { randomStream } from '../../src/math/random.js';
import { ITEMS } from '../../src/model/expression.js';
import { Point } from '../../src/model/point.js';
import { logNormal, model, normal } from '../../src/model/public.js';
import { createModel } from '../../src/models/model.js';
import { responsesFor, STATED } from '../support/stated.js';
import { estimate, landscapeOf } from './climbing/support.js';

const RUN = { seed: 1, threads: 1, starts: 4 };

/** Σ over each latent unit's discrete values, of the chances as they were stated. */
function summed({ posterior: { graph }, data }, side, fields) {
  const cases = graph.discretes.reduce(
    (all, { field, chances }) =>
      all.flatMap((own) => chances.map((_, value) => [...own, [field, value]])),
    [[]],
  );
  const lines = side === ITEMS ? data.byItem : data.byRespondent;
  const totals = new Float64Array(lines.count);
  for (const values of cases) {
    const point = new Point(graph);
    for (const [field, own] of fields) point.set(field, own);
    for (const [field, value] of values)
      point.set(
        field,
        totals.map(() => value),
      );
    const priors = [...graph.discretes, ...graph.reals].filter(({ axis }) => axis === side);
    totals.forEach((_, unit) => {
      let weight = Math.exp(
        priors.reduce((all, { logPrior }) => all + point.reader(logPrior)(unit, unit), 0),
      );
      forEachInLine(lines, unit, (other, label, number) => {
        const cell = side === ITEMS ? [other, unit] : [unit, other];
        weight *= point.reader(graph.response[label])(...cell, number);
      });
      totals[unit] += weight;
    });
  }
  return totals.reduce((all, total) => all + Math.log(total), 0);
}

describe.each(Object.entries(STATED))('%s', (name, stated) => {
  const model = createModel(name, responsesFor(stated), 'adaptive', stated.state);

  it.each([false, true])(
    'has its gradient, and its stated likelihood (integrated: %s)',
    (integrates) => {
      const landscape = landscapeOf(model, integrates);
      const { surface, objective, graph } = landscape;
      const at = (point) => surface.evaluate(new Site(point), POSTERIOR);
      const holds = fc.property(fc.nat(), (seed) => {
        const random = randomStream(String(seed), '');
        const point = landscape
          .pointOf(landscape.fieldsAt())
          .map((centre) => centre + random() - 0.5);
        at(point).gradient.forEach((slope, index) => {
          const [low, high] = [-1e-5, 1e-5].map(
            (step) => at(point.with(index, point[index] + step)).objective,
          );
          expect(slope).toBeCloseTo((high - low) / 2e-5, 5);
        });
        if (integrates) return;
        // The priors of the latent side's reals are in the plain sum, and may be on either side here.
        const fields = landscape.fieldsAt(point);
        const read = landscape.readerOf(fields);
        const apart = graph.reals
          .filter(({ axis, name: own }) => axis === objective.side && own !== 'care')
          .reduce(
            (all, { logPrior, axis }) =>
              all + read(logPrior, axis).reduce((sum, each) => sum + each),
            0,
          );
        at(point);
        expect(surface.logLikelihood + apart).toBeCloseTo(summed(model, objective.side, fields), 9);
      });
      fc.assert(holds, { numRuns: 2 });
    },
  );

  it.each(['em', 'jml', 'anneal'])('has finite estimates by %s', async (method) => {
    const { reals, probabilities } = await estimate(method, model, { starts: 1 });
    const all = [...Object.values(reals).flatMap((own) => [...own.estimate]), ...probabilities];
    expect(all.filter((value) => !Number.isFinite(value))).toEqual([]);
  });
});

describe('em on the extended model', () => {
  const SIZE = { respondents: 24, items: 30, abilityPrior: [6, 3], seed: 1 };

  it.each([
    [{ multipleChoice: true, dontKnow: '?' }, {}],
    [{ cultures: 2 }, { cultures: 2 }],
    [{ cultures: 2, group: 'side' }, {}],
    [{ hierarchical: true, abilityPrior: undefined }, { hierarchical: true }],
  ])('agrees with MCMC: %j', async (drawn, options) => {
    const { responses } = await simulate({ ...SIZE, ...drawn });
    const brief = { chains: 8, warmup: 200, draws: 150, checks: false, seed: 1, threads: 1 };
    const sampled = await fit(responses, { ...brief, ...options, calibrate: 'off' });
    const found = await fit(responses, { ...RUN, ...options, calibrate: 'off', method: 'em' });
    expect(found.search.converged).toBe(true);
    // A mode is no mean, but it lies well within the posterior, and has about its spread.
    found.respondents.forEach(({ ability, culture }, respondent) => {
      const { ability: posterior, culture: home } = sampled.respondents[respondent];
      expect(Math.abs(ability.mean - posterior.mean)).toBeLessThan(posterior.sd);
      expect(Math.abs(Math.log(ability.sd / posterior.sd))).toBeLessThan(0.5);
      expect(culture === found.respondents[0].culture).toBe(
        home === sampled.respondents[0].culture,
      );
    });
  });

  it('finds no correlation of ability and bias where they were drawn apart', async () => {
    const drawn = { respondents: 60, items: 30, hierarchical: true, seed: 2 };
    const { responses } = await simulate(drawn);
    const { population } = await fit(responses, { ...RUN, method: 'em', hierarchical: true });
    const { mean, sd } = population.abilityBiasCorrelation;
    expect(Math.abs(mean)).toBeLessThan(3 * sd);
  });

  it('finds the same cultures when it learns the priors too', async () => {
    const [plain, learned] = await Promise.all(
      [false, true].map((hierarchical) =>
        fit('examples/two-camps.csv', { ...RUN, method: 'em', cultures: 2, hierarchical }),
      ),
    );
    const withFirst = ({ respondents }) =>
      respondents.map(({ culture }) => culture === respondents[0].culture);
    expect(learned.search.converged).toBe(true);
    expect(withFirst(learned)).toEqual(withFirst(plain));
  });
});

it.each(['em', 'jml', 'variational', 'anneal'])('%s finds both of two camps', async (method) => {
  const { search, modes } = await fit('examples/two-camps.csv', { ...RUN, method });
  expect(Math.max(...search.optima.map(({ keyDifferences }) => keyDifferences))).toBeGreaterThan(
    24,
  );
  expect(modes).toHaveLength(2);
});

it.each(['em', 'anneal'])(
  '%s reaches numbers whose densities round to 0 at the start',
  async (method) => {
    const gauge = model('gauge', { responses: 'numbers' }, (m) => {
      m.response(normal(m.item('value', normal(0, 1e4)), m.global('noise', logNormal(0, 2))));
    });
    const rows = [-1, 0, 1, 2, 3].map((error) => [500 + error, 700 - error, 900.5 + error]);
    const { items } = await fit(rows, { ...RUN, model: gauge, method });
    expect(items.map(({ value }) => value.mean)).toEqual(
      [501, 699, 901.5].map((mean) => expect.closeTo(mean, 1)),
    );
  },
);
