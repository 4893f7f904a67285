import { initialProposals } from '../../src/sampling/tuning.js';
import { drawsOf } from './models.js';

export const range = (length) => Array.from({ length }, (_, index) => index);

export async function startTuned(engine, job) {
  const chains = await engine.start(job);
  await chains.tune(job.model.groups.map((group) => initialProposals(group, job.starts.length)));
  return chains;
}

/** Runs blocks of these lengths, keeping every sweep, and gives all that came back, by chain. */
export async function record(chains, model, lengths, firstSweep = 0) {
  const results = [];
  for (const sweeps of lengths) {
    const block = {
      firstSweep,
      sweeps,
      keep: { first: 0, every: 1 },
      walkPeriod: 8,
      holdPopulation: false,
      gatherMoments: true,
    };
    results.push(await chains.advance(block));
    firstSweep += sweeps;
  }
  const moments = await chains.takeMoments();
  const blocks = results.map((result) => result.draws);
  const total = (field) =>
    results[0][field].map((_, index) =>
      results.reduce((sum, result) => sum + result[field][index], 0),
    );
  const tables = {
    reals: range(model.shape.reals).flatMap((scalar) => [...drawsOf(blocks, 'reals', scalar)]),
    keys: range(model.shape.categories).flatMap((scalar) => [
      ...drawsOf(blocks, 'categories', scalar),
    ]),
    probabilitySums: [...total('probabilitySums')],
    accepted: [...total('accepted')],
    moments: moments.flatMap(({ sums, products }) => [...sums, ...products]),
  };
  const count = blocks[0].chains;
  return range(count).map((chain) =>
    Object.fromEntries(
      Object.entries(tables).map(([name, values]) => [
        name,
        values.filter((_, index) => index % count === chain),
      ]),
    ),
  );
}

export async function run(engine, job, lengths) {
  const chains = await startTuned(engine, job);
  try {
    return await record(chains, job.model, lengths);
  } finally {
    await chains.close();
  }
}
