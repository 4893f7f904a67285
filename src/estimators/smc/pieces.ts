/** Weighing particles by a piece of one respondent's responses: ../particles/kernel/weights.ts. */
import type { Proposals } from '../../engines/engine.js';
import { LANES } from '../../engines/simd/image.js';
import type { Frame } from '../particles/frame.js';
import type { Kernel } from '../particles/kernel.js';
import type { Particles } from '../particles/particles.js';
import { respondentTiles, TILE_WORDS } from '../particles/tiles.js';
import type { Row } from './seen.js';

/** No item comes twice in it. */
export interface Piece extends Row {
  /** Where a new respondent's candidates come from; `null` if the piece is more of the last one. */
  readonly newcomer: Proposals | null;
}

/** The vectors of the kernel's `Candidate`. */
const [ABILITY, BIAS, ABILITY_LESS_LEVEL, LOG_WEIGHT, CANDIDATE_VECTORS] = [0, 1, 2, 3, 4];

/** How many values of a new respondent each particle tries. */
const CANDIDATES = 4;

/** What weighing would give. */
export interface Trial {
  readonly logWeights: number[];
  /** Every particle's candidates, in the coordinates of their proposal. */
  readonly candidates: { readonly point: readonly number[]; readonly logWeight: number }[];
}

export class Weigher {
  private readonly candidates: number;
  private readonly weighRespondent: () => void;

  /** It serves until the kernel is next defined. */
  constructor(
    private readonly kernel: Kernel,
    private readonly frame: Frame,
    respondents: number,
    private readonly piece: Piece,
    private readonly count = CANDIDATES,
  ) {
    const { exports } = kernel;
    const { items, labels, newcomer } = piece;
    const responses = items.flatMap((item, at) => [item, labels[at], kernel.tileOfItem(item)]);
    exports.definePiece(kernel.copyIn(Int32Array.from(responses)), items.length);
    const candidates = kernel.allocateVectors((1 + count) * CANDIDATE_VECTORS);
    this.candidates = candidates;
    if (newcomer === null) {
      this.weighRespondent = () => {
        exports.weighLastRespondent(candidates);
      };
      return;
    }
    const { words, tileOfUnit } = respondentTiles(frame, respondents + 1);
    const tile = kernel.copyIn(words.subarray(tileOfUnit[respondents] * TILE_WORDS));
    const floats = new Float32Array(5);
    floats.set(newcomer.location);
    floats.set(newcomer.spread, 2);
    const proposal = kernel.copyIn(floats);
    this.weighRespondent = () => {
      exports.weighNewRespondent(tile, proposal, candidates, count);
    };
  }

  /** Changes nothing but the random streams. */
  try(particles: Particles): Trial {
    const candidates: Trial['candidates'] = [];
    const tried = this.piece.newcomer ? this.count : 0;
    const logWeights = this.weigh(particles, (_, vectors) => {
      for (let index = 1; index <= tried; index++) {
        for (let lane = 0; lane < LANES; lane++) {
          const field = (vector: number): number =>
            vectors[(index * CANDIDATE_VECTORS + vector) * LANES + lane];
          const point = [field(ABILITY_LESS_LEVEL), field(BIAS)];
          candidates.push({ point, logWeight: field(LOG_WEIGHT) });
        }
      }
    });
    return { logWeights, candidates };
  }

  /** Extends the particles to the piece, and returns their log weights. */
  absorb(particles: Particles): number[] {
    const { respondents } = particles;
    const fields = this.piece.newcomer ? [ABILITY, BIAS].slice(0, this.frame.dimensions) : [];
    if (this.piece.newcomer) particles.reserve(respondents + 1);
    const logWeights = this.weigh(particles, (bundle, vectors) => {
      this.kernel.exports.drawDifficulties(this.candidates);
      fields.forEach((field, dimension) => {
        const chosen = vectors.subarray(field * LANES, (field + 1) * LANES);
        particles.run(bundle, particles.vectorOf(dimension, respondents), 1).set(chosen);
      });
    });
    if (this.piece.newcomer) particles.respondents++;
    return logWeights;
  }

  private weigh(
    particles: Particles,
    use: (bundle: number, candidates: Float32Array) => void,
  ): number[] {
    const { kernel } = this;
    const vectors = kernel.floats(this.candidates, (1 + this.count) * CANDIDATE_VECTORS * LANES);
    const logWeights: number[] = [];
    kernel.forEachBundle(particles, (bundle) => {
      kernel.exports.tabulatePiece();
      this.weighRespondent();
      for (let lane = 0; lane < LANES; lane++) logWeights.push(vectors[LOG_WEIGHT * LANES + lane]);
      use(bundle, vectors);
    });
    return logWeights;
  }
}
