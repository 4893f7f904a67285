import { assess } from '../../src/diagnostics/assess.js';
import { addBlock, createRunningMoments } from '../../src/diagnostics/running-moments.js';
import { drawNormal, randomStream } from '../../src/math/random.js';
import { createDrawBlock } from '../../src/models/draws.js';
import { Threads } from '../../src/platform/threads.js';

/**
 * Assesses stationary AR(1) chains with a standard deviation of 1, after `alter(value, where)` has
 * had its way with each draw.
 */
export function assessMadeUp({
  chains,
  superchainSize,
  draws,
  scalars = 10,
  correlation = 0.8,
  seed = 'chains',
  alter = (value) => value,
  events = [],
  isStreamed = false,
}) {
  const random = randomStream(seed, 'made up');
  const block = createDrawBlock(
    { reals: scalars, categories: 0, probabilities: 0 },
    chains,
    chains,
    draws,
  );
  const innovation = Math.sqrt(1 - correlation ** 2);
  for (let scalar = 0; scalar < scalars; scalar++) {
    for (let chain = 0; chain < chains; chain++) {
      const first = drawNormal(random);
      for (let draw = 0, value = first; draw < draws; draw++) {
        block.reals[(scalar * draws + draw) * chains + chain] = alter(value, {
          scalar,
          chain,
          first,
        });
        value = correlation * value + innovation * drawNormal(random);
      }
    }
  }
  const running = isStreamed ? createRunningMoments(scalars, chains, draws, 2) : null;
  if (running) addBlock(running, block);
  return assess(
    { blocks: [block], running, chainProbabilities: () => Float32Array.from(events) },
    { superchainSize, threads: new Threads(1) },
  );
}
