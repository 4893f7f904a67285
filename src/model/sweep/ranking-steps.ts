/** The items' steps where the responses are ranks. */
import {
  add,
  choose,
  data,
  exp,
  GLOBAL,
  ITEMS,
  less,
  multiply,
  not,
  RESPONDENTS,
  subtract,
  uniform,
} from '../expression.js';
import type { Ranking } from '../ranking.js';
import { jointStep, jointWalk } from './joint-step.js';
import type { Assignment } from './program.js';
import type { Sweep } from './ratios.js';

/** Rankings join the items. Given how long each waited for its turn, they can step side by side. */
export function stepGivenWaits({ builder }: Sweep, ranking: Ranking, itemSteps: () => void): void {
  const { waits, lengths } = ranking.drawWaits();
  const held = builder.fields('scratch', RESPONDENTS, ranking.deadlines.length);
  builder.assign([
    ...ranking.waits.map((wait, place): Assignment => [
      builder.place('scratch', wait),
      waits[place],
    ]),
    ...held.map((length, place): Assignment => [length, lengths[place]]),
  ]);
  itemSteps();
  if (held.length > 0)
    builder.assign(
      ranking.drawDeadlines(held).map((value, place) => [ranking.deadlines[place], value]),
    );
}

/**
 * A walk of one item, picked at random, with the waits integrated out. They hold an item that nearly
 * everyone puts first or last far more tightly than the rankings do. So sizes vary widely too.
 */
export function stepOneItem(sweep: Sweep): void {
  const { graph, builder } = sweep;
  const count = graph.units[ITEMS];
  const index = data(ITEMS, [...Array(count).keys()]);
  for (const { field } of graph.reals.filter(({ axis }) => axis === ITEMS))
    builder.scope(() => {
      const { drawStep, tune } = jointWalk(sweep, graph.units[RESPONDENTS]);
      const [place, step] = builder.keep(GLOBAL, [
        multiply(uniform(GLOBAL), count),
        multiply(drawStep(), exp(subtract(multiply(2, uniform(GLOBAL)), 1))),
      ]);
      const isPicked = multiply(not(less(place, index)), less(place, add(index, 1)));
      const changes = new Map([[field, add(field, choose(isPicked, step, 0))]]);
      tune(jointStep(sweep, changes, 'conditional')[0].chance);
    });
}
