/** Estimates that have run off, because the likelihood alone has no maximum short of infinity. */
import { counted, grouped, listed } from '../../data/phrases.js';
import type { Responses } from '../../data/responses.js';
import { groupBy } from '../../math/group-by.js';
import { GLOBAL, ITEMS } from '../../model/expression.js';
import type { Warning } from '../../platform/errors.js';
import type { Parameter } from '../objective/objective.js';
import { POSTERIOR, Site, type Conditions } from '../objective/surface.js';
import type { Landscape } from './landscape.js';

/** A coordinate has run off if it is this far out, and the responses hardly feel it. */
const FAR = 4;
const LEAST_INFORMATION = 1e-3;

const MOST_NAMED = 5;

export interface Runaway extends Parameter {
  readonly unit: number;
  readonly coordinate: number;
}

export function findRunaways(
  landscape: Landscape,
  point: Float64Array,
  conditions: Conditions,
): Runaway[] {
  const { surface, objective } = landscape;
  const nearest = Math.min(FAR, ...objective.parameters.map(({ real }) => real?.bound ?? FAR));
  if (point.every((value) => Math.abs(value) <= nearest)) return [];
  surface.evaluate(new Site(point), conditions);
  const information = surface.information();
  return objective.parameters.flatMap((parameter) => {
    const { field, units, real } = parameter;
    return units.flatMap((unit) => {
      const coordinate = landscape.coordinateOf(field, unit);
      const [distance, known] = [Math.abs(point[coordinate]), information[coordinate]];
      const isLost = distance > FAR && known > 0 && known < LEAST_INFORMATION;
      return real && (isLost || distance > real.bound) ? [{ ...parameter, unit, coordinate }] : [];
    });
  });
}

/** The coordinates of chances that no response reaches, since one before them is on the boundary. */
export function unreached(landscape: Landscape, point: Float64Array): number[] {
  const { surface } = landscape;
  const areChances = landscape.mask(({ real }) => real?.law.family === 'logitBeta');
  if (!areChances?.includes(1)) return [];
  surface.evaluate(new Site(point), POSTERIOR);
  const curvature = surface.curvature();
  return [...point.keys()].filter((at) => areChances[at] && curvature[at] < LEAST_INFORMATION);
}

/** Such as: difficulty of "a" and "b"; bias of 12 respondents. */
function nameRunaways(runaways: readonly Runaway[], data: Responses): string {
  const byName = groupBy(runaways, ({ real }) => real?.name);
  const parts = [...byName].map(([name, own]) =>
    own[0].axis === GLOBAL ? name : `${name} of ${nameUnits(own, data)}`,
  );
  return parts.join('; ');
}

function nameUnits(runaways: readonly Pick<Runaway, 'axis' | 'unit'>[], data: Responses): string {
  const [ids, noun] =
    runaways[0].axis === ITEMS ? [data.items, 'item'] : [data.respondents, 'respondent'];
  const names = [...new Set(runaways.map(({ unit }) => unit))]
    .sort((first, second) => first - second)
    .map((unit) => `"${ids[unit]}"`);
  const more = names.length - MOST_NAMED;
  const shown = more > 0 ? [...names.slice(0, MOST_NAMED), `${grouped(more)} more`] : names;
  return `${noun}${names.length > 1 ? 's' : ''} ${listed(shown, 'and')}`;
}

export function boundaryWarnings(
  runaways: readonly Runaway[],
  estimates: number,
  data: Responses,
): Warning[] {
  if (runaways.length === 0) return [];
  const message =
    `${grouped(runaways.length)} of ${counted(estimates, 'estimate')} ran to the boundary (${nameRunaways(runaways, data)}). ` +
    'The likelihood has no maximum short of it for these, so read only which way they point.';
  return [{ code: 'boundary-estimates', message }];
}

export function regularizedWarnings(items: ReadonlySet<number>, data: Responses): Warning[] {
  if (items.size === 0) return [];
  const named = nameUnits(
    [...items].map((unit) => ({ axis: ITEMS, unit })),
    data,
  );
  const message =
    `For ${named} the likelihood has no finite maximum, as when everyone gives the same response. ` +
    'So a weak prior was kept there, and those estimates say little more than which way the responses point.';
  return [{ code: 'regularized-estimates', message }];
}
