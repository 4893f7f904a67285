/** Starting points. Each depends only on the seed and its number. */
import { forEachInLine, majorityLabel, type Responses } from '../../data/responses.js';
import { randomStream } from '../../math/random.js';
import { dependsOn, valueAt } from '../../model/algebra.js';
import { GLOBAL, RESPONDENTS } from '../../model/expression.js';
import type { Real } from '../../model/graph.js';
import { drawStart } from '../../model/start.js';
import type { Fields, Landscape } from './landscape.js';
import type { Start } from './routes.js';

/** Of a class's log weight over the others', for a respondent who starts in it. */
const LEANING = 2;

/** One start in this many trusts a dissenter's camp, and doubts everyone else, by this many logits. */
const LED_PERIOD = 4;
const LEAD = 3;
/** This one does the opposite of the first such: between equal camps, the majority need not follow the likelier. */
const OPPOSED = 3;

type Majorities = readonly (number | null)[];

export function startsOf(
  landscape: Landscape,
  data: Responses,
  seed: string,
): (number: number, isDispersed?: boolean) => Start {
  const { graph, objective } = landscape;
  const { posterior, memberships } = objective;
  const isHeldAtFirst = ({ field, axis }: Pick<Real, 'field' | 'axis'>): boolean =>
    graph.discretes.length > 0 &&
    axis === GLOBAL &&
    !graph.response.some((chance) => dependsOn(chance, [field]));
  const masks = {
    heldAtFirst: landscape.mask(isHeldAtFirst),
    memberships: landscape.mask(({ field }) => [...memberships.values()].flat().includes(field)),
  };
  const skills = graph.reals.filter(({ field }) => dependsOn(graph.scoring.skill, [field]));
  const canLead = objective.side !== RESPONDENTS && memberships.size === 0 && skills.length === 1;
  const majorities = data.items.map((_, item) => majorityLabel(data, item));
  const dissenters = canLead && !skills[0].order ? byDissent(data, majorities) : [];

  const disperse = (fields: Fields, number: number): void => {
    const random = randomStream(seed, `start ${number}`);
    const drawn = drawStart(posterior, random);
    posterior.blocks
      .filter(({ reals }) => reals.length > 0)
      .forEach(({ side, reals }, block) => {
        const length = graph.units[side];
        reals.forEach(({ field }, row) => {
          fields.get(field)?.set(drawn[block].subarray(row * length, (row + 1) * length));
        });
      });
    const logs = graph.classes && memberships.get(graph.classes.membership);
    if (logs)
      drawn[drawn.length - 1].forEach((home, unit) => {
        (fields.get(logs[home]) as Float64Array)[unit] = LEANING;
      });

    // Among many respondents, dispersed abilities average out, and would always find the larger camp.
    if (dissenters.length === 0 || (number % LED_PERIOD !== 1 && number !== OPPOSED)) return;
    const turn = Math.floor(number / LED_PERIOD);
    const rank = turn % 2 === 0 ? turn / 2 : Math.floor(random() * dissenters.length);
    const support = supportFor(data, majorities, dissenters[rank % dissenters.length]);
    const [{ field, centre }] = skills;
    const skill = support.map(
      (balance, unit) =>
        valueAt(centre, unit) + (balance > 0 !== (number === OPPOSED) ? LEAD : -LEAD),
    );
    fields.set(field, skill);
  };

  // With nothing discrete, there is seldom more than one optimum, and the centre is nearest to it.
  const isSmooth = graph.discretes.length === 0 && !graph.reals.some(({ order }) => order);
  return (number, isDispersed = number > 0 || !isSmooth) => {
    const fields = landscape.fieldsAt();
    if (isDispersed) disperse(fields, number);
    for (const { reals } of graph.simplexes)
      for (const real of reals.filter(isHeldAtFirst))
        fields.get(real.field)?.fill(-Math.log(reals.length));
    return { seed, number, point: landscape.pointOf(fields), ...masks };
  };
}

/** The respondents, those first who most clearly answer against the majorities. */
function byDissent(data: Responses, majorities: Majorities): number[] {
  const dissent = data.respondents.map((_, respondent) => {
    let [balance, responses] = [0, 0];
    forEachInLine(data.byRespondent, respondent, (item, label) => {
      balance += label === majorities[item] ? -1 : 1;
      responses++;
    });
    return responses > 0 ? balance / Math.sqrt(responses) : -Infinity;
  });
  return [...dissent.keys()].sort((first, second) => dissent[second] - dissent[first] || 0);
}

/** Where a leader goes against the majority: how much more often each respondent follows than not. */
function supportFor(data: Responses, majorities: Majorities, leader: number): Float64Array {
  const support = new Float64Array(data.respondents.length);
  forEachInLine(data.byRespondent, leader, (item, own) => {
    if (own === majorities[item]) return;
    forEachInLine(data.byItem, item, (other, label) => (support[other] += label === own ? 1 : -1));
  });
  return support;
}
