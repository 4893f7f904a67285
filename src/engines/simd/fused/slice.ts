/** The chains of one thread. Each bundle runs a whole block in turn, so that it stays in cache. */
import { chainKey } from '../../../math/random.js';
import { runStart } from '../../../models/draws.js';
import {
  isWalk,
  keptSweeps,
  triangleSize,
  type Block,
  type BlockResult,
  type Moments,
  type Proposals,
} from '../../engine.js';
import { copyLanes, type ChainSlice, type SliceSetup } from '../../threaded-chains.js';
import { Kernel, LANES, RESPONDENTS, VECTOR_BYTES, writeLane, type FusedModel } from './kernel.js';

const RANDOM_STATE_WORDS = 4;

export class FusedSlice implements ChainSlice {
  private readonly kernel: Kernel;
  private readonly chainCount: number;
  private readonly bundles: number[] = [];
  /** Where the kernel records one bundle's draws. */
  private room = { draws: 0, reals: 0, keys: 0 };

  constructor(
    private readonly setup: SliceSetup<{ module: WebAssembly.Module; model: FusedModel }>,
  ) {
    const { job, first, end, extra } = setup;
    this.kernel = new Kernel(extra.module, extra.model);
    this.chainCount = job.starts.length * job.superchainSize;
    for (let chain = first; chain < end; chain += LANES) {
      this.bundles.push(this.kernel.createBundle());
      for (let lane = 0; lane < LANES; lane++) this.startChain(chain + lane, lane);
      this.kernel.exports.deriveOdds();
    }
  }

  tune(proposals: readonly Proposals[]): void {
    const { kernel } = this;
    const superchains = this.setup.job.starts.length;
    this.forEachBundle((firstChain) => {
      proposals.forEach(({ location, spread, step }, side) => {
        let address = kernel.exports.proposalsAddress(side);
        for (const values of [location, spread, step]) {
          const length = values.length / superchains;
          const vectors = kernel.floats(address, length * LANES);
          for (let lane = 0; lane < LANES; lane++) {
            const start = this.superchainOf(firstChain + lane) * length;
            writeLane(vectors, lane, values.subarray(start, start + length));
          }
          address += vectors.byteLength;
        }
      });
    });
  }

  advance(block: Block, { draws, probabilitySums, accepted }: BlockResult): number {
    const { kernel } = this;
    const kept = keptSweeps(block);
    const room = this.roomFor(kept.length);
    const slots = kept.length * LANES;
    this.forEachBundle((firstChain) => {
      kernel.exports.beginBlock(room.reals, room.keys, kept.length);
      this.sweep(block, kept);
      const bundle = firstChain / LANES;
      draws.reals.set(
        kernel.floats(room.reals, draws.shape.reals * slots),
        runStart(draws, 'reals', bundle, 0),
      );
      draws.categories.set(
        kernel.bytes(room.keys, draws.shape.categories * slots),
        runStart(draws, 'categories', bundle, 0),
      );
      this.copyOut(
        kernel.words(kernel.exports.acceptancesAddress(), this.bundleLength(accepted)),
        accepted,
        firstChain,
      );
      this.copyOut(
        kernel.words(kernel.exports.probabilitySumsAddress(), this.bundleLength(probabilitySums)),
        probabilitySums,
        firstChain,
      );
    });
    return 0;
  }

  takeMoments(moments: readonly Moments[]): void {
    const { kernel } = this;
    this.forEachBundle((firstChain) => {
      this.setup.extra.model.groups.forEach(({ units, dimensions }, side) => {
        const vectors = kernel.floats(
          kernel.exports.momentsAddress(side),
          (dimensions + triangleSize(dimensions)) * units * LANES,
        );
        this.copyOut(vectors, moments[side].sums, firstChain);
        this.copyOut(
          vectors.subarray(dimensions * units * LANES),
          moments[side].products,
          firstChain,
        );
        vectors.fill(0);
      });
    });
  }

  save(): Uint8Array {
    const size = this.stateBytes();
    const state = new Uint8Array(this.bundles.length * size);
    this.bundles.forEach((bundle, index) => {
      state.set(this.kernel.bytes(bundle, size), index * size);
    });
    return state;
  }

  restore(state: Uint8Array): void {
    const size = this.stateBytes();
    if (state.length !== this.bundles.length * size)
      throw new Error('The saved state belongs to another job.');
    this.bundles.forEach((bundle, index) => {
      this.kernel.bytes(bundle, size).set(state.subarray(index * size, (index + 1) * size));
    });
  }

  /** The loop stands alone, so that V8 optimises it without the copying round it. */
  private sweep(block: Block, kept: readonly number[]): void {
    for (let sweep = 0, draw = 0; sweep < block.sweeps; sweep++) {
      this.kernel.exports.sweep(
        isWalk(block, sweep),
        block.holdPopulation,
        block.gatherMoments,
        kept.at(draw) === sweep ? draw++ : -1,
      );
    }
  }

  private startChain(chain: number, lane: number): void {
    const { kernel } = this;
    const { seed, firstChain, starts } = this.setup.job;
    writeLane(
      kernel.words(kernel.exports.randomAddress(), RANDOM_STATE_WORDS * LANES),
      lane,
      chainKey(seed, firstChain + chain),
    );
    starts[this.superchainOf(chain)].forEach((logits, side) => {
      writeLane(
        kernel.floats(kernel.exports.logitsAddress(side), logits.length * LANES),
        lane,
        logits,
      );
    });
  }

  /** Lanes past the last chain run as spare members of the last superchain, and are never read. */
  private superchainOf(chain: number): number {
    return Math.floor(Math.min(chain, this.chainCount - 1) / this.setup.job.superchainSize);
  }

  private forEachBundle(visit: (firstChain: number) => void): void {
    this.bundles.forEach((bundle, index) => {
      this.kernel.exports.useBundle(bundle);
      visit(this.setup.first + index * LANES);
    });
  }

  /** How many of an `[entry][chain]` array's values a bundle holds. */
  private bundleLength(whole: ArrayLike<number>): number {
    return (whole.length / this.chainCount) * LANES;
  }

  private copyOut<Values extends Float32Array | Uint32Array>(
    vectors: Values,
    whole: Values,
    firstChain: number,
  ): void {
    copyLanes(vectors, LANES, whole, this.chainCount, firstChain);
  }

  private roomFor(draws: number): typeof this.room {
    if (draws > this.room.draws) {
      const { reals, categories } = this.setup.extra.model.shape;
      this.room = {
        draws,
        reals: this.kernel.allocate(draws * reals * VECTOR_BYTES),
        keys: this.kernel.allocate(draws * categories * LANES),
      };
    }
    return this.room;
  }

  private stateBytes(): number {
    this.kernel.exports.useBundle(0);
    return this.kernel.exports.proposalsAddress(RESPONDENTS);
  }
}
