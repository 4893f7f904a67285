/** Each respondent's probability of each class, given everything else in a draw. */
import { groupLines, listResponses, type Lines } from '../../data/responses.js';
import { logConditional } from '../../model/blocks.js';
import { is, ITEMS, RESPONDENTS } from '../../model/expression.js';
import type { Model } from '../../models/model.js';
import { sharedArray } from '../../platform/shared-memory.js';
import { byClass } from '../distribution.js';
import { CELLS_AT_ONCE, CellsOfDraw, type Pass } from '../formulas/cells.js';
import { keptOf } from '../formulas/kept.js';
import type { Cells } from '../../engines/float64-loop.js';
import { createRows } from '../formulas/rows.js';
import { stageFormulas, type Formulas } from '../formulas/stage.js';
import {
  BYTES_PER_LINE,
  COST_PER_LINE,
  DrawChecker,
  shareDraws,
  weighLines,
  type CheckContext,
} from '../share-draws.js';
import type { PickedDraws } from '../subsample.js';

interface WeigherSetup extends PickedDraws {
  /** A kind's loop gives its chance in each class. The respondents' first rows are each class's log prior. */
  readonly formulas: Formulas;
  /** By kind. */
  readonly responses: readonly Cells[];
  readonly memberships: Float32Array;
}

/** Far enough inside float64's range that no one chance can take a product out of it. */
const SMALLEST_PRODUCT = 1e-150;

export class MembershipWeigher extends DrawChecker {
  private readonly cells: CellsOfDraw;
  private readonly passes: readonly Pass[];
  /** These are all by class. The last two are by respondent. */
  private readonly chances: Float64Array[];
  private readonly products: Float64Array[];
  private readonly logWeights: Float64Array[];

  constructor(private readonly setup: WeigherSetup) {
    super();
    const { respondents, classes } = setup.layout;
    this.cells = new CellsOfDraw(setup.formulas, setup);
    this.chances = createRows(classes, CELLS_AT_ONCE);
    this.passes = setup.responses.map((own, kind) => this.cells.passOver(kind, own, this.chances));
    this.products = createRows(classes, respondents);
    this.logWeights = createRows(classes, respondents);
  }

  protected checkDraw(draw: number): void {
    const { cells, products, logWeights } = this;
    const { responses, memberships, layout, picks } = this.setup;
    cells.load(draw);
    logWeights.forEach((logs, each) => {
      logs.set(cells.respondents.rows[each]);
      products[each].fill(1);
    });
    responses.forEach((own, kind) => {
      this.passes[kind]((first, end) => {
        for (const each of products.keys()) this.multiply(each, own, first, end);
      });
    });
    for (let row = 0, cell = 0; row < layout.respondents; row++) {
      let largest = -Infinity;
      for (let each = 0; each < products.length; each++)
        largest = Math.max(largest, (logWeights[each][row] += Math.log(products[each][row])));
      for (const logs of logWeights)
        memberships[cell++ * picks.length + draw] = Math.exp(logs[row] - largest);
    }
  }

  private multiply(each: number, { respondent }: Cells, first: number, end: number): void {
    const [chances, products] = [this.chances[each], this.products[each]];
    for (let at = first; at < end; at++) {
      const row = respondent[at];
      if ((products[row] *= chances[at - first]) > SMALLEST_PRODUCT) continue;
      this.logWeights[each][row] += Math.log(products[row]);
      products[row] = 1;
    }
  }
}

const WEIGHER = { module: 'checks/cross-validation/memberships.js', type: MembershipWeigher };

/** `[respondent][class][draw]`, relative to the likeliest class; `null` unless classes are latent. */
export async function findMemberships(
  model: Model,
  picked: PickedDraws,
  context: CheckContext,
): Promise<Float32Array | null> {
  const { graph } = model.posterior;
  const { membership } = graph.scoring;
  if (!is(membership, 'field')) return null;
  const kept = keptOf(model);
  const logPriors = byClass(graph, logConditional(graph, membership));
  const formulas = stageFormulas(kept, {
    loops: graph.response.map((chance) => byClass(graph, chance).map(kept.rewrite)),
    rows: { [RESPONDENTS]: logPriors.map(kept.rewrite), [ITEMS]: [] },
    over: 'cells',
  });
  const { layout, picks } = picked;
  const memberships = sharedArray(Float32Array, layout.respondents * layout.classes * picks.length);
  const lines = weighLines(layout);
  await shareDraws(
    WEIGHER,
    { ...picked, formulas, responses: listByKind(model.data.byItem), memberships },
    {
      draws: picks.length,
      costPerDraw: layout.classes * model.data.count + COST_PER_LINE * lines,
      bytesPerThread: BYTES_PER_LINE * lines,
    },
    context,
  );
  return memberships;
}

function listByKind(byItem: Lines): Cells[] {
  const { respondent, item, label } = listResponses(byItem);
  if (byItem.numbers) return [{ respondent, item, numbers: label }];
  const [respondents, items] = [respondent, item].map((values) =>
    groupLines(1, byItem.labels, label.length, (visit) => {
      for (let at = 0; at < label.length; at++) visit(0, values[at], label[at]);
    }),
  );
  const part = ({ starts, others }: Lines, kind: number): Uint32Array =>
    others.subarray(starts[kind], starts[kind + 1]);
  return Array.from({ length: byItem.labels }, (_, kind) => ({
    respondent: part(respondents, kind),
    item: part(items, kind),
  }));
}
