/**
 * For src/checks/misfit.ts: the products of two respondents' residuals, on each item where they meet. A
 * vector has four draws. Responses are numbered as in the table's rows.
 */
import { Numbers, numbers, Table, Words, words } from './table';

const DRAWS = 16;
const DRAW_BYTES: usize = 4 * DRAWS;
const VECTOR: usize = 16;

/** From one band to the next, the chance of a surprise halves. The last has all that are smaller. */
const BANDS = 8;

export class Meetings {
  /** `[response][kind][draw]`: 1 for the kind of response that was given, less each kind's chance. */
  residuals: StaticArray<f32>;
  /** For each response, at the draw in hand: its likeliest kind, and its band. Any other kind is a surprise. */
  likeliest: Words;
  bands: Words;
  /** By band, at the draw in hand. */
  surprises: Numbers = numbers(BANDS);
  expected: Numbers = numbers(BANDS);
  /** An item's earlier responses in a panel form a list, from its latest back. Each is 1 more than its number. */
  latest: Words;
  earlier: Words;
  /** Of one respondent: the partners in the order of meeting, and each one's place in that, from 1. */
  partners: Words;
  places: Words;
  /** `[place][power][draw]`: a pair's sums of the products, their squares and their fourth powers. */
  sums: StaticArray<f32>;
  /** `[total][draw]`, over the pairs: ΣS₁, ΣS₂, Σ(S₁² − S₂) and Σ(S₂² − S₄). */
  totals: Numbers = numbers(4 * DRAWS);

  /** @param respondents For each response, as are `given`. */
  constructor(
    public table: Table,
    public respondents: Words,
    public given: Words,
    largestPanel: i32,
  ) {
    this.residuals = new StaticArray<f32>(given.length * table.rows.kinds * DRAWS);
    this.likeliest = words(given.length);
    this.bands = words(given.length);
    this.latest = words(table.columns.count);
    this.earlier = words(given.length);
    this.partners = words(largestPanel);
    this.places = words(table.rows.count);
    this.sums = new StaticArray<f32>(3 * DRAWS * largestPanel);
  }
}

export function meetingsOf(
  table: Table,
  respondents: Words,
  given: Words,
  largestPanel: i32,
): Meetings {
  return new Meetings(table, respondents, given, largestPanel);
}

/** @param chances `[kind][response − first]`, in rows of `width`. */
export function takeChances(
  meetings: Meetings,
  draw: i32,
  first: i32,
  end: i32,
  chances: Numbers,
  width: i32,
): void {
  const kinds = meetings.table.rows.kinds;
  for (let response = first; response < end; response++) {
    const given = meetings.given[response];
    let likeliest = 0;
    let most: f64 = 0;
    for (let kind = 0; kind < kinds; kind++) {
      const chance = chances[kind * width + response - first];
      meetings.residuals[(response * kinds + kind) * DRAWS + draw] = <f32>(
        (<f64>(kind == given) - chance)
      );
      likeliest = select(kind, likeliest, chance > most);
      most = max(most, chance);
    }
    const band = min(BANDS - 1, clz(<u32>(max<f64>(0, 1 - most) * <f64>u32.MAX_VALUE)));
    meetings.likeliest[response] = likeliest;
    meetings.bands[response] = band;
    meetings.surprises[band] += <f64>(given != likeliest);
    meetings.expected[band] += 1 - most;
  }
}

/**
 * Ends a draw. Where a band has fewer surprises than expected, their chances are scaled down to match.
 * Or else respondents who are right together, more often than their priors allow, would seem to err together.
 */
export function matchSurprises(meetings: Meetings, draw: i32): void {
  const kinds = meetings.table.rows.kinds;
  const residuals = meetings.residuals;
  for (let response = 0; response < meetings.given.length; response++) {
    const band = meetings.bands[response];
    if (meetings.surprises[band] >= meetings.expected[band]) continue;
    const scale = <f32>(meetings.surprises[band] / meetings.expected[band]);
    const first = response * kinds * DRAWS + draw;
    for (let kind = 0; kind < kinds; kind++) residuals[first + kind * DRAWS] *= scale;
    if (meetings.given[response] == meetings.likeliest[response]) continue;
    residuals[first + meetings.given[response] * DRAWS] += 1 - scale;
    residuals[first + meetings.likeliest[response] * DRAWS] -= 1 - scale;
  }
  meetings.surprises.fill(0);
  meetings.expected.fill(0);
}

/** Each of a panel's respondents meets the earlier ones. */
export function meetRows(meetings: Meetings, panel: Words): void {
  const rows = meetings.table.rows;
  for (let member = 0; member < panel.length; member++) meetRow(meetings, panel[member]);
  for (let member = 0; member < panel.length; member++)
    for (let own = rows.start(panel[member], 0); own < rows.start(panel[member] + 1, 0); own++)
      meetings.latest[rows.others[own]] = 0;
}

function meetRow(meetings: Meetings, row: i32): void {
  const rows = meetings.table.rows;
  const width = <usize>rows.kinds * DRAW_BYTES;
  const residuals = changetype<usize>(meetings.residuals);
  const sums = changetype<usize>(meetings.sums);
  const places = meetings.places;
  const end = rows.start(row + 1, 0);
  let partners = 0;
  for (let own = rows.start(row, 0); own < end; own++) {
    for (
      let other = meetings.latest[rows.others[own]];
      other > 0;
      other = meetings.earlier[other - 1]
    ) {
      const partner = meetings.respondents[other - 1];
      if (places[partner] == 0) {
        meetings.partners[partners] = partner;
        places[partner] = ++partners;
      }
      const pair = sums + 3 * DRAW_BYTES * <usize>(places[partner] - 1);
      meet(pair, residuals + <usize>own * width, residuals + <usize>(other - 1) * width, width);
    }
  }
  for (let own = rows.start(row, 0); own < end; own++) {
    meetings.earlier[own] = meetings.latest[rows.others[own]];
    meetings.latest[rows.others[own]] = own + 1;
  }
  for (let place = 0; place < partners; place++) places[meetings.partners[place]] = 0;
  for (let at: usize = 0; at < DRAW_BYTES; at += VECTOR)
    addPairs(changetype<usize>(meetings.totals) + 2 * at, sums + at, partners);
  memory.fill(sums, 0, 3 * DRAW_BYTES * <usize>partners);
}

function meet(pair: usize, own: usize, other: usize, width: usize): void {
  let first = f32x4.splat(0);
  let second = first;
  let third = first;
  let fourth = first;
  for (let at: usize = 0; at < width; at += DRAW_BYTES) {
    first = f32x4.add(first, f32x4.mul(v128.load(own + at, 0), v128.load(other + at, 0)));
    second = f32x4.add(second, f32x4.mul(v128.load(own + at, 16), v128.load(other + at, 16)));
    third = f32x4.add(third, f32x4.mul(v128.load(own + at, 32), v128.load(other + at, 32)));
    fourth = f32x4.add(fourth, f32x4.mul(v128.load(own + at, 48), v128.load(other + at, 48)));
  }
  addPowers(pair, first);
  addPowers(pair + 16, second);
  addPowers(pair + 32, third);
  addPowers(pair + 48, fourth);
}

function addPowers(sums: usize, product: v128): void {
  const square = f32x4.mul(product, product);
  v128.store(sums, f32x4.add(v128.load(sums), product));
  v128.store(sums, f32x4.add(v128.load(sums, DRAW_BYTES), square), DRAW_BYTES);
  v128.store(
    sums,
    f32x4.add(v128.load(sums, 2 * DRAW_BYTES), f32x4.mul(square, square)),
    2 * DRAW_BYTES,
  );
}

/** One respondent's pairs, at four draws. */
function addPairs(totals: usize, sums: usize, pairs: i32): void {
  let allProducts = f32x4.splat(0);
  let allSquares = allProducts;
  let excess = allProducts;
  let variance = allProducts;
  for (let pair = 0; pair < pairs; pair++, sums += 3 * DRAW_BYTES) {
    const products = v128.load(sums);
    const squares = v128.load(sums, DRAW_BYTES);
    allProducts = f32x4.add(allProducts, products);
    allSquares = f32x4.add(allSquares, squares);
    excess = f32x4.add(excess, f32x4.sub(f32x4.mul(products, products), squares));
    variance = f32x4.add(
      variance,
      f32x4.sub(f32x4.mul(squares, squares), v128.load(sums, 2 * DRAW_BYTES)),
    );
  }
  addWide(totals, allProducts);
  addWide(totals + 8 * DRAWS, allSquares);
  addWide(totals + 16 * DRAWS, excess);
  addWide(totals + 24 * DRAWS, variance);
}

function addWide(totals: usize, four: v128): void {
  const high = i64x2.shuffle(four, four, 1, 0);
  v128.store(totals, f64x2.add(v128.load(totals), f64x2.promote_low_f32x4(four)));
  v128.store(totals, f64x2.add(v128.load(totals, 16), f64x2.promote_low_f32x4(high)), 16);
}

export function totalsOf(meetings: Meetings): Numbers {
  return meetings.totals;
}
