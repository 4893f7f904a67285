/**
 * Whether respondents err together more than the model allows. Given a draw, responses are independent,
 * so the products of two respondents' residuals add up to nothing. docs/guide/confidence.md has the formulas.
 */
import { forEachInLine, lineLength, type Responses } from '../data/responses.js';
import { randomStream } from '../math/random.js';
import { mean } from '../math/vectors.js';
import type { DrawBlock } from '../models/draws.js';
import type { Model } from '../models/model.js';
import { printDistribution } from './distribution.js';
import { CELLS_AT_ONCE, CellsOfDraw } from './formulas/cells.js';
import { createRows } from './formulas/rows.js';
import { layoutOf } from './layout.js';
import { pickDraws } from './subsample.js';

/** Responses, in a row for each respondent. Only those of one panel are paired. */
interface Sample {
  readonly panels: readonly (readonly Row[])[];
  readonly respondent: Uint32Array;
  readonly item: Uint32Array;
  readonly label: Uint8Array;
}

interface Row {
  readonly first: number;
  readonly end: number;
}

const DRAWS = 16;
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
  const sample = sampleResponses(model.data, MOST_RESIDUALS / (DRAWS * layout.kinds));
  const cells = new CellsOfDraw(printDistribution(model), { blocks, layout, picks });
  const residuals = residualsOf(cells, sample, picks.length, layout.kinds);

  const totals = picks.map(() => ({ products: 0, squares: 0, excess: 0, variance: 0 }));
  forEachPair(model.data, sample, residuals, picks.length, (sums, at) => {
    for (const total of totals) {
      const products = sums[at++];
      const squares = sums[at++];
      total.products += products;
      total.squares += squares;
      total.excess += products * products - squares;
      total.variance += 2 * (squares * squares - sums[at++]);
    }
  });
  return Math.max(
    mean(totals.map(({ products, squares }) => standardised(products, squares))),
    mean(totals.map(({ excess, variance }) => standardised(excess, variance))),
  );
}

function standardised(sum: number, variance: number): number {
  return variance > 0 ? sum / Math.sqrt(variance) : 0;
}

/** It depends on the responses alone. Beyond `most` of them, the longer side is thinned. */
function sampleResponses(data: Responses, most: number): Sample {
  const { byItem, byRespondent, count } = data;
  const random = randomStream('', 'misfit');
  const share = Math.min(1, most / count);
  const [ofItems, ofRespondents] = byItem.count > byRespondent.count ? [share, 1] : [1, share];
  const isTaken = data.items.map(() => random() < ofItems);
  let meetings = 0;
  for (const item of isTaken.keys())
    if (isTaken[item]) meetings += (ofRespondents * lineLength(byItem, item)) ** 2 / 2;
  const length = Math.ceil(meetings / (MEETINGS.least + MEETINGS.perResponse * share * count));

  const panels = Array.from({ length: Math.max(1, length) }, (): Row[] => []);
  const [respondents, items, labels]: number[][] = [[], [], []];
  for (const respondent of data.respondents.keys()) {
    if (random() > ofRespondents) continue;
    const first = items.length;
    forEachInLine(byRespondent, respondent, (item, label) => {
      if (!isTaken[item]) return;
      respondents.push(respondent);
      items.push(item);
      labels.push(label);
    });
    panels[Math.floor(random() * panels.length)].push({ first, end: items.length });
  }
  const [respondent, item] = [respondents, items].map((list) => Uint32Array.from(list));
  return { panels, respondent, item, label: Uint8Array.from(labels) };
}

/** `[response][draw][kind]`: 1 for the kind of response that was given, less each kind's chance. */
function residualsOf(
  cells: CellsOfDraw,
  sample: Sample,
  draws: number,
  kinds: number,
): Float32Array {
  const { label } = sample;
  const residuals = new Float32Array(label.length * draws * kinds);
  const chances = createRows(kinds + 2, CELLS_AT_ONCE);
  const pass = cells.passOver(0, sample, chances);
  for (let draw = 0; draw < draws; draw++) {
    cells.load(draw);
    pass((first, end) => {
      for (let response = first; response < end; response++) {
        const at = (response * draws + draw) * kinds;
        for (let kind = 0; kind < kinds; kind++)
          residuals[at + kind] = -chances[kind][response - first];
        residuals[at + label[response]]++;
      }
    });
  }
  return residuals;
}

/** From `at` on, `sums` has for each draw the sums of the products, their squares and their fourth powers. */
type Visit = (sums: Float64Array, at: number) => void;

function forEachPair(
  data: Responses,
  { panels, respondent, item }: Sample,
  residuals: Float32Array,
  draws: number,
  visit: Visit,
): void {
  const width = residuals.length / item.length;
  const kinds = width / draws;
  // An item's earlier responses in this panel form a list, from its latest back.
  const latest = new Int32Array(data.items.length).fill(-1);
  const earlier = new Int32Array(item.length);
  // The partners of one respondent, in the order in which they were met.
  const partners: number[] = [];
  const places = new Int32Array(data.respondents.length).fill(-1);
  const largest = panels.reduce((most, rows) => Math.max(most, rows.length), 0);
  const sums = new Float64Array(3 * draws * largest);

  const meet = (own: number, other: number): void => {
    const partner = respondent[other];
    if (places[partner] < 0) places[partner] = 3 * draws * (partners.push(partner) - 1);
    let at = places[partner];
    for (let offset = 0; offset < width;) {
      let product = 0;
      for (const end = offset + kinds; offset < end; offset++)
        product += residuals[own * width + offset] * residuals[other * width + offset];
      const square = product * product;
      sums[at++] += product;
      sums[at++] += square;
      sums[at++] += square * square;
    }
  };

  for (const rows of panels) {
    for (const { first, end } of rows) {
      for (let own = first; own < end; own++)
        for (let other = latest[item[own]]; other >= 0; other = earlier[other]) meet(own, other);
      for (let own = first; own < end; own++) {
        earlier[own] = latest[item[own]];
        latest[item[own]] = own;
      }
      for (const partner of partners) {
        visit(sums, places[partner]);
        places[partner] = -1;
      }
      sums.fill(0, 0, 3 * draws * partners.length);
      partners.length = 0;
    }
    for (const { first, end } of rows)
      for (let own = first; own < end; own++) latest[item[own]] = -1;
  }
}
