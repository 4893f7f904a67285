/** Each respondent's probability of each culture, given everything else in a draw. */
import type { Lines } from '../../data/responses.js';
import { simdModule } from '../../platform/assets.js';
import { sharedArray } from '../../platform/shared-memory.js';
import { CheckKernel, type KernelSetup } from '../kernel.js';
import {
  BYTES_PER_LINE,
  COST_PER_LINE,
  DrawChecker,
  shareDraws,
  weighLines,
  type CheckContext,
} from '../share-draws.js';
import type { PickedDraws } from '../subsample.js';

interface WeigherSetup extends KernelSetup {
  readonly byItem: Lines;
  readonly memberships: Float32Array;
}

export class MembershipWeigher extends DrawChecker {
  private readonly kernel: CheckKernel;
  /** `[respondent][culture]`. The kernel fills in the log-likelihoods. */
  private readonly logWeights: Float64Array;

  constructor(private readonly setup: WeigherSetup) {
    super();
    const { respondents, cultures } = setup.subsample.layout;
    this.kernel = new CheckKernel(setup, setup.byItem, (routines) => {
      routines.prepareMemberships();
    });
    this.logWeights = this.kernel.view('likelihoods', Float64Array, respondents * cultures);
  }

  protected checkDraw(draw: number): void {
    const { logWeights } = this;
    const { memberships, subsample } = this.setup;
    const { respondents, cultures } = subsample.layout;
    const reals = this.kernel.load(draw);
    this.kernel.routines.weighMemberships();
    for (let respondent = 0; respondent < respondents; respondent++) {
      const first = respondent * cultures;
      let largest = -Infinity;
      for (let culture = 0; culture < cultures; culture++) {
        logWeights[first + culture] += this.logPrior(reals, respondent, culture);
        largest = Math.max(largest, logWeights[first + culture]);
      }
      for (let cell = first; cell < first + cultures; cell++)
        memberships[cell * subsample.picks.length + draw] = Math.exp(logWeights[cell] - largest);
    }
  }

  /** Where each culture has its own population of abilities, an ability tells of the culture. */
  private logPrior(reals: Float32Array, respondent: number, culture: number): number {
    const { share, abilityLocation, abilityScale } = this.setup.subsample.layout.reals;
    const logShare = Math.log(reals[share.offset + culture]);
    if (abilityLocation.size === 0) return logShare;
    const distance =
      Math.log(this.kernel.ability[respondent]) - reals[abilityLocation.offset + culture];
    return logShare - (distance / reals[abilityScale.offset]) ** 2 / 2;
  }
}

const WEIGHER = { module: 'checks/cross-validation/memberships.js', type: MembershipWeigher };

/** `[respondent][culture][draw]`, relative to the likeliest culture; `null` unless cultures are latent. */
export async function findMemberships(
  byItem: Lines,
  subsample: PickedDraws,
  context: CheckContext,
): Promise<Float32Array | null> {
  const { layout, picks } = subsample;
  if (layout.categories.culture.size === 0) return null;
  const memberships = sharedArray(
    Float32Array,
    layout.respondents * layout.cultures * picks.length,
  );
  const lines = weighLines(layout);
  await shareDraws(
    WEIGHER,
    { module: simdModule('checks'), subsample, byItem, memberships },
    {
      draws: picks.length,
      costPerDraw: layout.cultures * byItem.others.length + COST_PER_LINE * lines,
      bytesPerThread: byItem.others.byteLength + BYTES_PER_LINE * lines,
    },
    context,
  );
  return memberships;
}
