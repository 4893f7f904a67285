/**
 * Whether respondents err together more than the model allows. Given a draw, responses are independent,
 * so the products of two respondents' residuals add up to nothing. docs/guide/confidence.md has the formulas.
 */
import { partOf } from '../data/part.js';
import { lineLength, listResponses, type Responses } from '../data/responses.js';
import { Screen } from '../estimators/screen/screen.js';
import { randomStream } from '../math/random.js';
import { mean, rowsOf } from '../math/vectors.js';
import type { DrawBlock } from '../models/draws.js';
import type { Model } from '../models/model.js';
import { printDistribution } from './distribution.js';
import { CELLS_AT_ONCE, CellsOfDraw } from './formulas/cells.js';
import { layoutOf } from './layout.js';
import { pickDraws } from './subsample.js';

/** As the kernel has it. */
const DRAWS = 16;
/** Among so many responses, a correlation of 0.01 between errors shows. */
export const MISFIT_RESPONSES = 2 ** 16;
const MOST_RESIDUALS = 2 ** 24;
/** A meeting is of two respondents on an item. The limit keeps the work in step with the responses. */
const MEETINGS = { perResponse: 24, least: 500_000 };

/**
 * The larger of two statistics, each at most a standard normal where the model fits: whether respondents
 * as a whole err together, and whether some pairs err together or oppositely.
 */
export function measureMisfit(model: Model, blocks: readonly DrawBlock[]): number {
  const layout = layoutOf(model);
  const picks = pickDraws(blocks, DRAWS);
  const { data, side, units } = partOf(
    model.data,
    MISFIT_RESPONSES,
    MOST_RESIDUALS / (DRAWS * layout.kinds),
  );
  const screen = new Screen(data);
  const { kernel } = screen;
  const panels = panelsOf(data);
  const largest = panels.reduce((most, { length }) => Math.max(most, length), 0);
  // Listed from the other side, so the names are the other way round.
  const { item: respondent, respondent: item, label } = listResponses(data.byRespondent);
  const meetings = kernel.meetingsOf(
    screen.table,
    screen.put(respondent),
    screen.put(label),
    largest,
  );

  const inWhole = (own: ArrayLike<number>, ofSide: typeof side): ArrayLike<number> =>
    units && side === ofSide ? Uint32Array.from(own).map((unit) => units[unit]) : own;
  const sample = { respondent: inWhole(respondent, 'respondents'), item: inWhole(item, 'items') };
  const cells = new CellsOfDraw(printDistribution(model), { blocks, layout, picks });
  const chances = kernel.numbers((layout.kinds + 2) * CELLS_AT_ONCE);
  const pass = cells.passOver(0, sample, rowsOf(screen.numbers(chances), layout.kinds + 2));
  for (const draw of picks.keys()) {
    cells.load(draw);
    pass((first, end) => kernel.takeChances(meetings, draw, first, end, chances, CELLS_AT_ONCE));
    kernel.matchSurprises(meetings, draw);
  }

  for (const panel of panels) kernel.meetRows(meetings, screen.put(panel));
  const [products, squares, excess, variance] = rowsOf(
    screen.numbers(kernel.totalsOf(meetings)),
    4,
  );
  return Math.max(
    mean(picks.map((_, draw) => standardised(products[draw], squares[draw]))),
    mean(picks.map((_, draw) => standardised(excess[draw], 2 * variance[draw]))),
  );
}

/** The 1 is about one shared mistake's worth. Without it, residuals would count however small they all were. */
function standardised(sum: number, variance: number): number {
  return sum / Math.sqrt(1 + variance);
}

/** Only the respondents of one panel are paired. It depends on the responses alone. */
function panelsOf({ byItem, byRespondent, count }: Responses): number[][] {
  const random = randomStream('', 'misfit');
  let meetings = 0;
  for (let item = 0; item < byItem.count; item++) meetings += lineLength(byItem, item) ** 2 / 2;
  const length = Math.ceil(meetings / (MEETINGS.least + MEETINGS.perResponse * count));
  const panels = Array.from({ length: Math.max(1, length) }, (): number[] => []);
  for (let respondent = 0; respondent < byRespondent.count; respondent++)
    panels[Math.floor(random() * panels.length)].push(respondent);
  return panels;
}
