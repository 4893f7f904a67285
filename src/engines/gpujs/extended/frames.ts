/**
 * Proposals that follow the rest of the state. Were a logit's likelihood normal, with precision I
 * about m, and its prior normal with precision P about 0, its posterior would have the mean
 * m·I / (I + P) and the variance 1 / (I + P). Here m moves with the other side's mean and with the
 * population's location, and in a hierarchical model P moves too.
 */
import { isFixed, logitInformation } from '../../../models/beta-prior.js';
import type { Cohort } from '../host/cohort.js';
import type { Group } from '../host/group.js';
import { AdaptiveProposer } from '../host/proposer.js';
import { meanByLane, type Axis, type CohortState } from './state.js';

/** Units of one culture, with about as many responses as each other. */
interface Frame {
  readonly culture: number;
  /** By dimension: the units' mean I, and their Beta priors' mean P. */
  readonly information: readonly number[];
  readonly priorInformation: readonly number[];
}

export class FramedProposer extends AdaptiveProposer {
  private readonly frames: readonly Frame[];
  readonly axes: readonly Axis[];

  constructor(
    private readonly state: CohortState,
    group: Group,
    cohort: Cohort,
  ) {
    const axes = state.axes.filter((axis) => axis.group === group);
    const { cultures } = state.model.specification;
    const { frames, ofUnit } = sortIntoFrames(axes, (unit) =>
      group === state.items ? unit % cultures : (state.model.knownCultures?.[unit] ?? 0),
    );
    super(group, cohort, { count: frames.length, ofUnit });
    this.axes = axes;
    this.frames = frames;
  }

  override propose(walk: boolean): void {
    for (const axis of this.axes) this.follow(axis);
    super.propose(walk);
  }

  private follow(axis: Axis): void {
    const { chains, model, populations } = this.state;
    const { hierarchical } = model.specification;
    const { scales } = populations[axis.parameter];
    const pulls = this.pullsOn(axis);
    this.frames.forEach((frame, index) => {
      const information = frame.information[axis.dimension];
      const first = (index * this.axes.length + axis.dimension) * chains;
      for (let chain = 0; chain < chains; chain++) {
        const prior = hierarchical ? scales[chain] ** -2 : frame.priorInformation[axis.dimension];
        const variance = 1 / (information + prior);
        const pull = pulls[(frame.culture * chains + chain) % pulls.length];
        this.levels[first + chain] = information * variance * pull;
        if (!hierarchical) continue;
        this.gains[first + chain] = Math.sqrt(information) * variance;
        this.stretches[first + chain] = Math.sqrt(variance);
      }
    });
  }

  /** By lane or by chain: the part of m that moves. */
  private pullsOn({ parameter, locations }: Axis): Float64Array {
    const { chains, model, ability, populations, shares } = this.state;
    if (parameter === 'difficulty')
      return meanByLane(ability).map((mean, lane) => mean + locations[lane]);
    const difficulty = populations.difficulty.axes.at(0);
    if (parameter !== 'ability') return locations.map((location) => -location);

    const means = difficulty ? meanByLane(difficulty) : new Float64Array(locations.length);
    const pulls = means.map((mean, lane) => mean - locations[lane]);
    if (model.pivot === null) return pulls;
    // With the membership summed out, a proposal must depend neither on it nor on cultures' names.
    const averages = new Float64Array(chains);
    pulls.forEach((pull, lane) => (averages[lane % chains] += shares[lane] * pull));
    return averages;
  }
}

function sortIntoFrames(
  axes: readonly Axis[],
  cultureOf: (unit: number) => number,
): { frames: Frame[]; ofUnit: Uint16Array } {
  const members = new Map<string, number[]>();
  axes[0].information.forEach((information, unit) => {
    const name = `${cultureOf(unit)} ${Math.round(Math.log2(information))}`;
    if (!members.get(name)?.push(unit)) members.set(name, [unit]);
  });

  const ofUnit = new Uint16Array(axes[0].information.length);
  const frames = [...members.values()].map((units, frame) => {
    for (const unit of units) ofUnit[unit] = frame;
    const mean = (valueOf: (unit: number) => number): number =>
      units.reduce((sum, unit) => sum + valueOf(unit), 0) / units.length;
    return {
      culture: cultureOf(units[0]),
      information: axes.map(({ information }) => mean((unit) => information[unit])),
      priorInformation: axes.map(({ priors }) =>
        mean((unit) => (isFixed(priors[unit]) ? 1 : logitInformation(priors[unit]))),
      ),
    };
  });
  return { frames, ofUnit };
}
