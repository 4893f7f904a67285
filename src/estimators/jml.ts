/** Joint maximum likelihood, over the discrete variables and the parameters of both sides. */
import { lineLength } from '../data/responses.js';
import { logit } from '../math/special.js';
import { mean } from '../math/vectors.js';
import { dependsOn, derivative, substitution, valueAt } from '../model/algebra.js';
import { abs, add, divide, log, multiply, total } from '../model/expression.js';
import {
  GLOBAL,
  ITEMS,
  RESPONDENTS,
  type Axis,
  type Node,
  type Side,
} from '../model/expression.js';
import type { Graph } from '../model/graph.js';
import { FARTHEST_LOGIT } from '../model/point.js';
import { within } from '../model/start.js';
import type { Warning } from '../platform/errors.js';
import { ascend, attemptOn, FINE } from './climbing/ascent.js';
import { boundaryWarnings, findRunaways, type Runaway } from './climbing/boundary.js';
import type { Covariance } from './climbing/covariance.js';
import { estimationOf } from './climbing/estimation.js';
import { Landscape, likeliestOf, type Chances, type Fields } from './climbing/landscape.js';
import { search, type ClimbingMethod } from './climbing/search.js';
import { Solution } from './climbing/solution.js';
import type { Estimator } from './estimator.js';
import { maskOf, objectiveOf } from './objective/objective.js';
import { Site } from './objective/surface.js';
import { requireSimd } from './simd-only.js';

const JML: ClimbingMethod = { objectiveName: 'log-likelihood', route: 'fading', mostStarts: 512 };

const LIKELIHOOD = { temperature: 0, priorWeight: 0 };

/** A perfect score counts as this much less, as is usual for the Rasch model. */
const SCORE_ADJUSTMENT = 0.3;

const NEWTON_STEPS = 8;
const NUDGE = 1e-5;

const INCONSISTENT: Warning = {
  code: 'jml-inconsistent',
  message:
    'Joint maximum likelihood is inconsistent: each new respondent or item brings parameters of its own, so more of either alone does not remove its bias. ' +
    'It often gives boundary estimates, and at best rough standard errors. Prefer --method em or mcmc.',
};

const IGNORED_PRIORS: Warning = {
  code: 'priors-ignored',
  message:
    'Joint maximum likelihood uses no priors, and a base rate is one. It kept only fixed parameters and known answers. Use --method anneal for the joint mode with priors.',
};

export const estimateByJml: Estimator = async ({ posterior, data }, setup) => {
  const engine = requireSimd('jml', setup);
  const { graph } = posterior;
  const landscape = new Landscape(objectiveOf(posterior, { integrates: false, priors: 'none' }));
  const found = await search(JML, landscape, data, setup);
  const describe = (
    point: Float64Array,
    covariance: Covariance | null = null,
  ): ReturnType<Solution['describe']> => {
    const [fields, chances] = [landscape.fieldsAt(point), landscape.chancesAt(point)];
    const unknown = setShares(graph, fields, chances);
    return new Solution(landscape, landscape.pointOf(fields), chances).describe(
      { covariance },
      unknown,
    );
  };

  const point = centred(landscape, found.optima[0].point);
  const runaways = findRunaways(landscape, point, LIKELIHOOD);
  const finite = await drawnIn(landscape, point.slice(), runaways);
  const best = describe(finite, conditionalErrors(landscape, point, finite, runaways));
  const estimates = landscape.byCoordinate(({ field }) => Number(isFelt(graph, field)));
  return {
    ...estimationOf(engine, found, best, (rival) => describe(centred(landscape, rival.point))),
    warnings: [
      INCONSISTENT,
      ...boundaryWarnings(runaways, estimates.filter(Boolean).length, data),
      ...(hasPriors(graph) ? [IGNORED_PRIORS] : []),
      ...found.warnings,
    ],
  };
};

function isFelt({ response }: Graph, field: Node): boolean {
  return response.some((chance) => dependsOn(chance, [field]));
}

/**
 * The likelihood cannot see a shift, so this puts the items off the boundary at 0: their mean in a test,
 * and their median where there is a key, since many then lie near the boundary. A unit with no responses
 * has no place on that scale, and is put at 0 too.
 */
function centred(landscape: Landscape, point: Float64Array): Float64Array {
  const { kinds, graph } = landscape.objective.posterior;
  const fields = landscape.fieldsAt(point);
  const runaways = new Set(findRunaways(landscape, point, LIKELIHOOD).map((own) => own.coordinate));
  const hasResponses = ({ over }: Node, unit: number): boolean =>
    over === GLOBAL || lineLength(kinds.lines[over as Side], unit) > 0;
  const isInside = (field: Node, unit: number): boolean =>
    hasResponses(field, unit) && !runaways.has(landscape.coordinateOf(field, unit));
  for (const { count, of } of graph.shifts) {
    const inside = Array.from({ length: count }, (): number[] => []);
    for (const [field, part] of [...of].filter(([{ over }]) => over === ITEMS)) {
      fields.get(field)?.forEach((value, item) => {
        if (isInside(field, item)) inside[valueAt(part, item)].push(value);
      });
    }
    const origins = inside.map((own) => {
      if (graph.discretes.length === 0) return mean(own) || 0;
      return own.sort((first, second) => first - second).at((own.length - 1) >> 1) ?? 0;
    });
    for (const [field, part] of of) {
      const shifted = (value: number, unit: number): number =>
        hasResponses(field, unit) ? value - origins[valueAt(part, unit)] : 0;
      if (
        !dependsOn(
          part,
          graph.discretes.map((each) => each.field),
        )
      )
        fields.set(field, (fields.get(field) as Float64Array).map(shifted));
    }
  }
  // Along any other such direction, the respondents off the boundary are fitted to their prior.
  for (let round = 0; round < NEWTON_STEPS; round++) {
    for (const { step, changes } of graph.moves.filter((move) => !move.isFelt)) {
      const terms = graph.reals
        .filter(({ field, axis }) => axis === RESPONDENTS && changes.has(field))
        .map(({ field, logPrior }) => {
          const moved = substitution(changes);
          const density = add(moved(logPrior), log(derivative(field)(moved(field))));
          const counts = maskOf(RESPONDENTS, graph, (unit) => isInside(field, unit));
          return total(RESPONDENTS, multiply(counts, density));
        });
      const slope = derivative(step)(add(...terms));
      const read = landscape.readerOf(new Map(fields).set(step, Float64Array.of(0)));
      const [size] = read(divide(slope, abs(derivative(step)(slope))), GLOBAL);
      const after = landscape.readerOf(
        new Map(fields).set(step, Float64Array.of(within(1, size) || 0)),
      );
      for (const [field, change] of changes) fields.set(field, after(change, field.over as Axis));
    }
  }
  return landscape.pointOf(fields);
}

/**
 * Where each unit has one parameter and there is no key, as in the Rasch model, its usual standard error
 * takes the other side as known. A unit that has run off adds nothing to the others' information.
 */
function conditionalErrors(
  landscape: Landscape,
  point: Float64Array,
  finite: Float64Array,
  runaways: readonly Runaway[],
): Covariance | null {
  const { graph, surface } = landscape;
  const axes = graph.reals.filter(({ field }) => isFelt(graph, field)).map(({ axis }) => axis);
  if (graph.discretes.length > 0 || new Set(axes).size < axes.length) return null;
  // No two units of a side share a response, so all of them can be nudged at once.
  const isItem = landscape.byCoordinate(({ axis }) => Number(axis === ITEMS));
  const [information, whenFinite] = [point, finite].map((own) => {
    const [here, ...nudged] = [NaN, 0, 1].map((side) => {
      const site = new Site(own.map((value, at) => value + (isItem[at] === side ? NUDGE : 0)));
      surface.evaluate(site, LIKELIHOOD);
      return site.gradient;
    });
    return here.map((slope, at) => (slope - nudged[isItem[at]][at]) / NUDGE);
  });
  for (const { coordinate } of runaways) information[coordinate] = whenFinite[coordinate];
  return { between: (first, second) => (first === second ? 1 / information[first] : 0) };
}

/** An estimate that has no bounds, and has run off, is made finite with all the others held. */
async function drawnIn(
  { surface }: Landscape,
  point: Float64Array,
  runaways: readonly Runaway[],
): Promise<Float64Array> {
  const held = new Uint8Array(point.length).fill(1);
  for (const { real, coordinate } of runaways) if (real?.normal) held[coordinate] = 0;
  const conditions = { ...LIKELIHOOD, priorWeight: SCORE_ADJUSTMENT, held };
  return (await ascend(attemptOn(surface), point, conditions, FINE)).site.point;
}

/**
 * Sets the chances of a discrete variable's values to their shares of the units.
 *
 * @returns The other global fields that only priors read, and that therefore have no estimate.
 */
function setShares(graph: Graph, fields: Fields, chances: Chances): Node[] {
  const unknown = new Set(
    graph.reals.flatMap(({ field, axis }) =>
      axis === GLOBAL && !isFelt(graph, field) ? [field] : [],
    ),
  );
  for (const { chances: weights, reals } of graph.simplexes) {
    const values = [...chances]
      .filter(([discrete]) => discrete.weights.every((weight, at) => weight === weights[at]))
      .flatMap(([, rows]) => [...likeliestOf(rows)]);
    if (values.length === 0 || !unknown.has(reals[0].field)) continue;
    const shareOf = (value: number): number =>
      values.filter((own) => own === value).length / values.length;
    reals.forEach(({ field }, value) => {
      const coordinate = reals.length === 1 ? logit(shareOf(1)) : Math.log(shareOf(value));
      fields.set(field, Float64Array.of(within(FARTHEST_LOGIT, coordinate)));
      unknown.delete(field);
    });
  }
  return [...unknown];
}

/** Whether any chance has a prior that is not uniform. */
function hasPriors({ reals, discretes, units }: Graph): boolean {
  const isUneven = ({ law, isFree, axis }: Graph['reals'][number]): boolean =>
    law.family === 'logitBeta' &&
    law.parameters.some((shape) =>
      typeof shape === 'number' || shape.values
        ? new Uint8Array(units[axis]).some(
            (_, unit) => valueAt(isFree, unit) === 1 && valueAt(shape, unit) !== 1,
          )
        : true,
    );
  return (
    reals.some(isUneven) ||
    discretes.some(
      ({ weights, isDrawn }) =>
        isDrawn !== 1 ||
        weights.some((weight) => typeof weight === 'number' && weight !== weights[0]),
    )
  );
}
