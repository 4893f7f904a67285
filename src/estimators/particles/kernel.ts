/** One instance of the kernel in `kernel/`. Its memory is all scratch: `Particles` hold the state. */
import type { Responses } from '../../data/responses.js';
import { triangleSize, type Moments, type Proposals } from '../../engines/engine.js';
import { LANES, VECTOR_BYTES } from '../../engines/simd/image.js';
import { simdModule } from '../../platform/assets.js';
import { commonPriors, orderAmong, priorsByDimension, type Frame } from './frame.js';
import { BASE_RATE, DIFFICULTIES, RANDOM_WORDS, YES_KEYS, type Particles } from './particles.js';
import { levelSlope, shiftSpread, tiltStep } from './step-sizes.js';
import { itemTiles, respondentTiles, TILE_WORDS, type Tiles } from './tiles.js';

/** The kernel's numbers for the sides. */
const [RESPONDENTS, ITEMS] = [0, 1];

/** The exports of kernel/index.ts. Addresses are signed 32-bit integers. */
interface Exports {
  clear(): void;
  allocate(bytes: number): number;
  defineSide(
    ...values: [side: number, units: number, dimensions: number, slope: number, ...lines: number[]]
  ): void;
  defineWholeMoves(shiftSpread: number, tiltStep: number): void;
  link(responses: number): void;
  useBundle(address: number): number;
  deriveOdds(): void;

  moveItems(tiles: number, keySums: number, isWalk: boolean, gathersMoments: boolean): void;
  moveRespondents(tiles: number, isWalk: boolean, gathersMoments: boolean): void;
  moveWhole(): void;
  moveBaseRate(alpha: number, beta: number, keys: number): void;

  definePiece(responses: number, count: number): void;
  tabulatePiece(): void;
  weighLastRespondent(candidates: number): void;
  weighNewRespondent(tile: number, proposal: number, candidates: number, count: number): void;
  drawDifficulties(candidates: number): void;

  randomAddress(): number;
  baseRateAddress(): number;
  yesKeysAddress(): number;
  logLikelihoodAddress(): number;
  logitsAddress(side: number): number;
  momentsAddress(side: number): number;
  proposalsAddress(side: number): number;
}

export type ResponseLines = Pick<Responses, 'count' | 'byRespondent' | 'byItem'>;

export class Kernel {
  readonly exports: Exports;
  /** Addresses, which `define` sets. */
  respondentTiles = 0;
  itemTiles = 0;

  private readonly memory = new WebAssembly.Memory({ initial: 1 });
  private readonly tilesOfItems: Tiles;
  private sides: { units: number; dimensions: number }[] = [];

  constructor(private readonly frame: Frame) {
    const imports = { env: { memory: this.memory } };
    const instance = new WebAssembly.Instance(simdModule('particles'), imports);
    this.exports = instance.exports as unknown as Exports;
    this.tilesOfItems = itemTiles(frame);
  }

  /** Frees all memory, and lays it out afresh for these responses. */
  define(lines: ResponseLines): void {
    const { exports, frame } = this;
    const respondents = lines.byRespondent.count;
    const [ability] = priorsByDimension(frame, respondents);
    const priors = { ability, difficulty: frame.difficultyPriors };
    this.sides = [
      { units: respondents, dimensions: frame.dimensions },
      { units: frame.items, dimensions: Number(priors.difficulty.length > 0) },
    ];
    exports.clear();
    [lines.byRespondent, lines.byItem].forEach(({ starts, others }, side) => {
      const { units, dimensions } = this.sides[side];
      const slope = levelSlope(lines.count, side === ITEMS ? priors.difficulty : priors.ability);
      exports.defineSide(side, units, dimensions, slope, this.copyIn(starts), this.copyIn(others));
    });
    const common = commonPriors(frame, respondents);
    const canTilt = common?.bias && orderAmong(frame, respondents).length === 0;
    exports.defineWholeMoves(
      common ? shiftSpread(priors.ability, priors.difficulty) : 0,
      canTilt ? tiltStep(lines, { ...frame.specification.priors, ...common }) : 0,
    );
    exports.link(lines.count);
    exports.useBundle(this.allocateVectors((exports.useBundle(0) >>> 0) / VECTOR_BYTES));
    this.respondentTiles = this.copyIn(respondentTiles(frame, respondents).words);
    this.itemTiles = this.copyIn(this.tilesOfItems.words);
  }

  /** @param proposals For the respondents, then for the items if they are to move. */
  setProposals(proposals: readonly Proposals[]): void {
    proposals.forEach(({ location, spread, step }, side) => {
      let address = this.exports.proposalsAddress(side);
      for (const values of [location, spread, step]) {
        this.splat(address, values);
        address += values.length * VECTOR_BYTES;
      }
    });
  }

  /** The moments gathered since the last call, of all particles as if they were one chain. */
  takeMoments(side: number): Moments {
    const { units, dimensions } = this.sides[side];
    const length = (dimensions + triangleSize(dimensions)) * units;
    const totals = this.takeSums(this.exports.momentsAddress(side), length);
    const split = dimensions * units;
    return { sums: totals.subarray(0, split), products: totals.subarray(split) };
  }

  /** Adds up the lanes of each vector, and sets them to 0. */
  takeSums(address: number, length: number, scale = 1): Float32Array {
    const vectors = this.floats(address, length * LANES);
    const sums = new Float32Array(length);
    for (let index = 0, at = 0; index < length; index++, at += LANES)
      sums[index] = scale * (vectors[at] + vectors[at + 1] + vectors[at + 2] + vectors[at + 3]);
    vectors.fill(0);
    return sums;
  }

  /** Lets `work` use and change each bundle of the particles in turn. */
  forEachBundle(particles: Particles, work: (bundle: number) => void): void {
    const { exports } = this;
    const { respondents } = particles;
    const abilities = exports.logitsAddress(RESPONDENTS);
    const parts = [
      [BASE_RATE, 1, exports.baseRateAddress()],
      [DIFFICULTIES, this.frame.difficultyPriors.length, exports.logitsAddress(ITEMS)],
      ...Array.from({ length: this.frame.dimensions }, (_, dimension) => [
        particles.vectorOf(dimension, 0),
        respondents,
        abilities + dimension * respondents * VECTOR_BYTES,
      ]),
    ].map(([vector, length, address]) => ({
      ofBundle: (bundle: number) => particles.run(bundle, vector, length),
      inKernel: this.floats(address, length * LANES),
    }));
    const yesKeys = this.words(exports.yesKeysAddress(), LANES);
    const streams = this.words(exports.randomAddress(), RANDOM_WORDS);

    for (let bundle = 0; bundle < particles.bundles; bundle++) {
      const first = bundle * RANDOM_WORDS;
      streams.set(particles.streams.subarray(first, first + RANDOM_WORDS));
      yesKeys.set(particles.run(bundle, YES_KEYS, 1));
      for (const { ofBundle, inKernel } of parts) inKernel.set(ofBundle(bundle));
      exports.deriveOdds();
      work(bundle);
      particles.streams.set(streams, first);
      particles.run(bundle, YES_KEYS, 1).set(yesKeys);
      for (const { ofBundle, inKernel } of parts) ofBundle(bundle).set(inKernel);
    }
  }

  tileOfItem(item: number): number {
    const tileBytes = TILE_WORDS * Int32Array.BYTES_PER_ELEMENT;
    return this.itemTiles + this.tilesOfItems.tileOfUnit[item] * tileBytes;
  }

  /** Zeroed. Like `copyIn`, it detaches every view made before it. */
  allocateVectors(count: number): number {
    const address = this.exports.allocate(count * VECTOR_BYTES);
    this.floats(address, count * LANES).fill(0);
    return address;
  }

  copyIn({ buffer, byteOffset, length }: Uint32Array | Int32Array | Float32Array): number {
    const address = this.exports.allocate(length * Uint32Array.BYTES_PER_ELEMENT);
    this.words(address, length).set(new Uint32Array(buffer, byteOffset, length));
    return address;
  }

  floats(address: number, length: number): Float32Array {
    return new Float32Array(this.memory.buffer, address >>> 0, length);
  }

  private words(address: number, length: number): Uint32Array {
    return new Uint32Array(this.memory.buffer, address >>> 0, length);
  }

  private splat(address: number, values: Float32Array): void {
    const vectors = this.floats(address, values.length * LANES);
    for (let index = 0; index < vectors.length; index++) vectors[index] = values[index >> 2];
  }
}
