/** Average linkage of the respondents, on Cohen's kappa. A cluster goes by one of its members. */
import { Numbers, numbers, Table, Words, words } from './table';

/** Pairs that share few items agree by luck, so each starts with this many at chance. */
const SHRINKAGE: f64 = 10;

/** In a pair's tally, the matches lie above the shared items. */
const SHARED: u64 = 1;
const MATCHED: u64 = SHARED + (SHARED << 32);

export class Linkage {
  size: i32;
  /** For each pair: their matches beyond chance, and then the most that there could have been. */
  pairs: StaticArray<f32>;
  tallies: StaticArray<u64>;
  /** `[respondent][label]`, of their responses. */
  shares: Numbers;
  isGone: Words;
  /** No cluster is nearer than its bound. Its `nearest` is that near, unless either has changed since. */
  bounds: Numbers;
  nearest: Words;
  /** At which each one's two parts joined, and the evidence behind that. */
  kappas: Numbers;
  rooms: Numbers;

  constructor(public table: Table) {
    const size = table.rows.count;
    this.size = size;
    this.pairs = new StaticArray<f32>(2 * size * size);
    this.tallies = new StaticArray<u64>(size);
    this.shares = numbers(size * table.labels);
    this.isGone = words(size);
    this.bounds = numbers(size);
    this.nearest = words(size);
    this.kappas = numbers(size);
    this.rooms = numbers(size);
  }

  kappa(row: i32, other: i32): f64 {
    const at = 2 * (row * this.size + other);
    return <f64>this.pairs[at] / (<f64>this.pairs[at + 1] + SHRINKAGE);
  }

  /** Adds to a pair, on both sides of the diagonal. */
  add(row: i32, other: i32, excess: f32, room: f32): void {
    const at = 2 * (row * this.size + other);
    const mirror = 2 * (other * this.size + row);
    this.pairs[mirror] = this.pairs[at] += excess;
    this.pairs[mirror + 1] = this.pairs[at + 1] += room;
    this.offer(row, other);
    this.offer(other, row);
  }

  offer(row: i32, other: i32): void {
    const kappa = this.kappa(row, other);
    if (kappa <= this.bounds[row]) return;
    this.bounds[row] = kappa;
    this.nearest[row] = other;
  }

  findNearest(row: i32): void {
    this.bounds[row] = 0;
    for (let other = 0; other < this.size; other++) if (!this.isGone[other]) this.offer(row, other);
  }

  /** In standard errors: how much closer a cluster is than an outsider. */
  gap(row: i32, outside: f64): f64 {
    const room = this.rooms[row];
    const unshrunk = (this.kappas[row] * (room + SHRINKAGE)) / room;
    return (this.kappas[row] - outside) / sqrt((1 - unshrunk * unshrunk + 1 / room) / room);
  }
}

export function linkageOf(table: Table): Linkage {
  return new Linkage(table);
}

/** Of one respondent with each earlier one. */
export function tallyAgreement(linkage: Linkage, row: i32): void {
  const rows = linkage.table.rows;
  const columns = linkage.table.columns;
  const labels = linkage.table.labels;
  const others = columns.others;
  const tallies = linkage.tallies;
  const shares = linkage.shares;
  const responses = <f64>(rows.start(row + 1, 0) - rows.start(row, 0));
  for (let given = 0; given < labels; given++) {
    shares[row * labels + given] = <f64>rows.tally(row, given) / responses;
    for (let own = rows.start(row, given); own < rows.start(row, given + 1); own++) {
      const item = rows.others[own];
      for (let label = 0; label < labels; label++) {
        const more = label == given ? MATCHED : SHARED;
        const end = columns.start(item, label + 1);
        for (let at = columns.start(item, label); at < end && others[at] < row; at++)
          tallies[others[at]] += more;
      }
    }
  }
  for (let other = 0; other < row; other++) {
    const shared = <f64>(<u32>tallies[other]);
    if (shared == 0) continue;
    let byChance: f64 = 0;
    for (let label = 0; label < labels; label++)
      byChance += shared * shares[row * labels + label] * shares[other * labels + label];
    linkage.add(
      row,
      other,
      <f32>(<f64>(<u32>(tallies[other] >> 32)) - byChance),
      <f32>(shared - byChance),
    );
    tallies[other] = 0;
  }
}

/**
 * Closes clusters as they join, and then those that are left, as long as any two are nearer than `least`.
 * Nearest neighbours are found only when they are needed (Müllner 2011).
 *
 * @returns For each, in order: itself, its gap, and the cluster that it goes into, which may be itself.
 */
export function linkClusters(linkage: Linkage, least: f64): Numbers {
  const size = linkage.size;
  const bounds = linkage.bounds;
  const isGone = linkage.isGone;
  const closed = numbers(6 * size).fill(-1);
  let count = 0;
  for (let row = closest(linkage, least); row >= 0; row = closest(linkage, least)) {
    const other = linkage.nearest[row];
    const kappa = bounds[row];
    if (isGone[other] || linkage.kappa(row, other) < kappa) {
      linkage.findNearest(row);
      continue;
    }
    close(closed, count++, row, linkage.gap(row, kappa), row);
    close(closed, count++, other, linkage.gap(other, kappa), row);
    linkage.kappas[row] = kappa;
    linkage.rooms[row] = linkage.pairs[2 * (row * size + other) + 1];
    isGone[other] = 1;
    bounds[row] = 0;
    for (let each = 0, at = 2 * other * size; each < size; each++, at += 2)
      if (each != row && !isGone[each])
        linkage.add(row, each, linkage.pairs[at], linkage.pairs[at + 1]);
  }
  for (let row = 0; row < size; row++) {
    if (isGone[row] || linkage.rooms[row] == 0) continue;
    linkage.findNearest(row);
    close(closed, count++, row, linkage.gap(row, bounds[row]), row);
  }
  return closed.slice<Numbers>(0, 3 * count);
}

function closest(linkage: Linkage, least: f64): i32 {
  let best = -1;
  for (let row = 0; row < linkage.size; row++) {
    if (linkage.bounds[row] <= least || linkage.isGone[row]) continue;
    least = linkage.bounds[row];
    best = row;
  }
  return best;
}

function close(closed: Numbers, place: i32, row: i32, gap: f64, into: i32): void {
  closed[3 * place] = row;
  closed[3 * place + 1] = gap;
  closed[3 * place + 2] = into;
}
