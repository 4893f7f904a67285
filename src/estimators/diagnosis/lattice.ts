/**
 * The E-step over all patterns of skills. Any chance that depends on an item's few skills is a product
 * of terms, one for each set of them that a pattern contains (Möbius inversion). So one pass over the
 * lattice of sets gives every pattern's likelihood, however many the responses, and one pass back
 * gives each set's posterior chance.
 */
import { forEachInLine, type Responses } from '../../data/responses.js';
import type { Design } from '../../models/diagnosis/profiles.js';
import { simdModule } from '../../platform/assets.js';
import { Layout } from '../objective/layout.js';

/** The largest logarithm that a product may reach. */
const RANGE = 600;

const PAGE_BYTES = 2 ** 16;

/** kernels/simd/lattice. */
interface Kernel {
  placeLines(...addresses: number[]): void;
  placeNumbers(...addresses: number[]): void;
  expect(first: number, end: number, power: number): number;
}

export class Lattice {
  /** A cell is an item, a label, and a set of the item's skills. These are by cell. */
  readonly items: Uint32Array;
  readonly labels: Uint8Array;
  readonly sets: Uint32Array;
  /** By pattern. The caller sets them. */
  readonly shares: Float64Array;
  /** What `count` finds: the log-likelihood's slope in each share, and the responses expected in each cell. */
  readonly pulls: Float64Array;
  readonly counts: Float64Array;
  /** Where the cells of each item and label begin. */
  private readonly firsts: Uint32Array;
  private readonly terms: Float64Array;
  private readonly logTerms: Float64Array;
  private readonly kernel: Kernel;
  /** Terms are kept as this root of themselves, where their product could overflow. */
  private root = 1;

  constructor({ name, skills, needs }: Design, { byRespondent }: Responses) {
    const groups = needs.flatMap((own) => {
      const bits = own.map((skill) => 1 << skill);
      // DINA feels an item's skills only all together.
      const atoms = name === 'dina' ? [bits.reduce((all, bit) => all | bit)] : bits;
      const sets = atoms.reduce((some, atom) => [...some, ...some.map((set) => set | atom)], [0]);
      return [sets, sets];
    });
    const groupOf = groups.flatMap((sets, group) => sets.map(() => group));
    this.items = Uint32Array.from(groupOf, (group) => group >> 1);
    this.labels = Uint8Array.from(groupOf, (group) => group & 1);
    this.sets = Uint32Array.from(groups.flat());
    this.logTerms = new Float64Array(groupOf.length);
    this.firsts = new Uint32Array(groups.length + 1);
    groups.forEach(({ length }, group) => (this.firsts[group + 1] = this.firsts[group] + length));

    const { count, others } = byRespondent;
    const [starts, entries] = [count + 1, others.length].map((size) => new Uint32Array(size));
    for (let respondent = 0, end = 0; respondent < count; respondent++) {
      forEachInLine(byRespondent, respondent, (item, label) => (entries[end++] = 2 * item + label));
      starts[respondent + 1] = end;
    }

    const layout = new Layout({}, 0);
    const patterns = 4 ** Math.ceil(skills.length / 2);
    const lines = [starts, entries, this.firsts, this.sets].map((list) => layout.put(list));
    const lengths = [groupOf.length, groupOf.length, patterns, patterns, 4 * patterns];
    const numbers = lengths.map((length) => layout.reserve(8 * length));
    const memory = new WebAssembly.Memory({ initial: Math.ceil(layout.end / PAGE_BYTES) });
    this.kernel = new WebAssembly.Instance(simdModule('lattice'), { env: { memory } })
      .exports as unknown as Kernel;
    for (const [address, list] of layout.contents)
      new Uint32Array(memory.buffer, address).set(list);
    this.kernel.placeLines(...lines);
    this.kernel.placeNumbers(...numbers, patterns);
    [this.terms, this.counts, this.shares, this.pulls] = numbers.map(
      (address, at) => new Float64Array(memory.buffer, address, lengths[at]),
    );
  }

  /** @param chances By cell. */
  setChances(chances: Float64Array): void {
    const { logTerms, sets } = this;
    logTerms.set(chances.map(Math.log));
    this.forEachPair((without, within) => (logTerms[within] -= logTerms[without]));
    const reach = logTerms.reduce((sum, term, cell) => sum + (sets[cell] && Math.abs(term)), 0);
    this.root = 2 ** Math.max(0, Math.ceil(Math.log2(reach / RANGE)));
    this.terms.set(logTerms.map((term) => Math.exp(term / this.root)));
  }

  /** Sets `counts` and `pulls` from a run of respondents. @returns Their log-likelihood. */
  count(first: number, end: number): number {
    const { counts, logTerms, firsts } = this;
    counts.fill(0);
    this.pulls.fill(0);
    let sum = this.kernel.expect(first, end, this.root);
    for (let group = 0; group < firsts.length - 1; group++)
      sum += counts[firsts[group]] * logTerms[firsts[group]];
    // From the counts of those who have at least a set, to those who have just that.
    this.forEachPair((without, within) => (counts[without] -= counts[within]));
    return sum;
  }

  /** Cells of one item and label that differ in one skill, a skill at a time. */
  private forEachPair(visit: (without: number, within: number) => void): void {
    const { firsts } = this;
    for (let group = 0; group < firsts.length - 1; group++) {
      const [first, size] = [firsts[group], firsts[group + 1] - firsts[group]];
      for (let bit = 1; bit < size; bit *= 2)
        for (let set = 0; set < size; set++) if (set & bit) visit(first + set - bit, first + set);
    }
  }
}
