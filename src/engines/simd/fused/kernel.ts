/** One instance of the WebAssembly sweep, loaded with a model and its data. */
import { logit } from '../../../math/special.js';
import type { GcmModel } from '../../../models/gcm/model.js';
import { tiltStep } from '../../../models/gcm/tilt.js';
import { beyondThreadMemory } from '../../../platform/address-space.js';
import { InputError } from '../../../platform/errors.js';

export const LANES = 4;
export const VECTOR_BYTES = 16;

export const RESPONDENTS = 0;
export const ITEMS = 1;

/** The exports of kernels/simd/gcm/index.ts. Addresses come back as signed 32-bit integers. */
interface Exports {
  allocate(bytes: number): number;
  defineSide(
    side: number,
    units: number,
    dimensions: number,
    levelSlope: number,
    starts: number,
    others: number,
  ): void;
  definePrior(side: number, dimension: number, alpha: number, beta: number): void;
  definePopulation(
    learnsBaseRate: boolean,
    alpha: number,
    beta: number,
    shiftSpread: number,
    tiltStep: number,
  ): void;
  link(responses: number): void;
  useBundle(address: number): number;
  deriveOdds(): void;
  beginBlock(reals: number, keys: number, draws: number): void;
  sweep(isWalk: boolean, holdsBaseRate: boolean, gathersMoments: boolean, draw: number): void;
  probeItems(proposedLogits: number, results: number): void;
  probeRespondents(proposedLogits: number, keys: number, results: number): void;
  randomAddress(): number;
  baseRateAddress(): number;
  logitsAddress(side: number): number;
  momentsAddress(side: number): number;
  proposalsAddress(side: number): number;
  acceptancesAddress(): number;
  probabilitySumsAddress(): number;
}

/** What the kernel needs of a model, which is cheap to send to a thread. */
export interface FusedModel extends Pick<
  GcmModel,
  'specification' | 'shiftSpread' | 'levelSlopes' | 'shape'
> {
  readonly data: Pick<GcmModel['data'], 'count' | 'byRespondent' | 'byItem'>;
  readonly groups: readonly { readonly units: number; readonly dimensions: number }[];
  readonly tiltStep: number;
}

export function fusedModel(model: GcmModel): FusedModel {
  const { data, specification, shiftSpread, levelSlopes, shape, freeBias, freeDifficulty } = model;
  return {
    specification,
    shiftSpread,
    levelSlopes,
    shape,
    data: { count: data.count, byRespondent: data.byRespondent, byItem: data.byItem },
    groups: model.groups.map(({ units, dimensions }) => ({ units, dimensions })),
    tiltStep: freeBias && freeDifficulty ? tiltStep(data, specification.priors) : 0,
  };
}

export class Kernel {
  readonly exports: Exports;
  private readonly memory = new WebAssembly.Memory({ initial: 1 });

  constructor(
    module: WebAssembly.Module,
    private readonly model: FusedModel,
  ) {
    const instance = new WebAssembly.Instance(module, { env: { memory: this.memory } });
    this.exports = instance.exports as unknown as Exports;

    const { data, groups, specification, shiftSpread, levelSlopes } = model;
    [data.byRespondent, data.byItem].forEach(({ count, starts, others }, side) => {
      this.exports.defineSide(
        side,
        count,
        groups.at(side)?.dimensions ?? 0,
        side === RESPONDENTS ? levelSlopes.ability : levelSlopes.difficulty,
        this.copyIn(starts),
        this.copyIn(others),
      );
    });
    const { ability, bias, difficulty, baseRate } = specification.priors;
    this.exports.definePrior(RESPONDENTS, 0, ability.alpha, ability.beta);
    this.exports.definePrior(RESPONDENTS, 1, bias.alpha, bias.beta);
    this.exports.definePrior(ITEMS, 0, difficulty.alpha, difficulty.beta);
    this.exports.definePopulation(
      specification.fixedBaseRate === null,
      baseRate.alpha,
      baseRate.beta,
      shiftSpread,
      model.tiltStep,
    );
    this.exports.link(data.count);
  }

  /** Makes a bundle of four chains, with the base rate at its start, and puts it in use. */
  createBundle(): number {
    const bundle = this.allocate(this.exports.useBundle(0) >>> 0);
    this.exports.useBundle(bundle);
    this.floats(this.exports.baseRateAddress(), LANES).fill(
      logit(this.model.specification.fixedBaseRate ?? 0.5),
    );
    return bundle;
  }

  /** Detaches every view made before it. */
  allocate(bytes: number): number {
    try {
      return this.exports.allocate(Math.min(bytes, 2 ** 31)) >>> 0;
    } catch (cause) {
      throw new InputError(beyondThreadMemory(), { cause });
    }
  }

  floats(address: number, length: number): Float32Array {
    return new Float32Array(this.memory.buffer, address >>> 0, length);
  }

  words(address: number, length: number): Uint32Array {
    return new Uint32Array(this.memory.buffer, address >>> 0, length);
  }

  bytes(address: number, length: number): Uint8Array {
    return new Uint8Array(this.memory.buffer, address >>> 0, length);
  }

  private copyIn(values: Uint32Array): number {
    const address = this.allocate(values.byteLength);
    this.words(address, values.length).set(values);
    return address;
  }
}

/** Writes `values` to one lane of consecutive vectors, from vector `first` on. */
export function writeLane(
  vectors: Float32Array | Uint32Array,
  lane: number,
  values: ArrayLike<number>,
  first = 0,
): void {
  for (let index = 0; index < values.length; index++)
    vectors[(first + index) * LANES + lane] = values[index];
}
