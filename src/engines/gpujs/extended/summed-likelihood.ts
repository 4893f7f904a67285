/**
 * The likelihood of one chain of a hierarchical model, with the keys summed out, and its slopes. A
 * slope is the expected one given the responses (Fisher's identity): a response pulls its ability up,
 * and its difficulty down, by the chance that it was known less the chance of knowing.
 *
 * It runs on the host, and only on sparse data, where feeding a kernel costs as much as the responses.
 */
import { lineLength } from '../../../data/responses.js';
import { exp, log } from '../../../math/fast-math.js';
import { contrastOf } from '../../../models/extended/labels.js';
import { ALL_LABELS, type CellLayout, type Cells } from './cells.js';
import type { StepParts } from './parts.js';
import type { Axis } from './state.js';
import { LEAST_GUESS } from './tables.js';

/** A product that passes this is moved into a logarithm. */
const LARGE = 1e200;

export class SummedLikelihood {
  /** For each of the state's axes, by its units' logits. */
  private readonly slopes: ReadonlyMap<Axis, Float64Array>;
  /** `[kind][label]`: how many keys are expected, in all cultures. */
  readonly keyCounts: Float64Array;
  /** Of the columns. */
  private readonly order: Int32Array;
  /** By row cell: how many responses are expected to be known, given them and before them. */
  private readonly known: Float64Array;
  private readonly knowable: Float64Array;
  /** By kind: the total of a key's chance over its prior, for a label that nobody gave. */
  private readonly unsaid: Float64Array;
  /** For each response of the column in hand: the chance that it was known, if it is right. */
  private readonly ifRight: Float64Array;
  /** For each cell of that column: a product, and the logarithm of what was taken out of it. */
  private readonly products: Float64Array;
  private readonly logScales: Float64Array;

  /** @param parts Of one chain. */
  constructor(
    private readonly parts: StepParts,
    private readonly cells: CellLayout,
  ) {
    const { axes, model } = parts.state;
    const kinds = parts.keyPriors.sorted.kinds.length;
    this.slopes = new Map(axes.map((axis) => [axis, new Float64Array(axis.group.units)]));
    this.keyCounts = new Float64Array(kinds * model.labels);
    this.order = sortByShape(cells.columns);
    this.known = new Float64Array(cells.rows.labels.length);
    this.knowable = new Float64Array(cells.rows.labels.length);
    this.unsaid = new Float64Array(kinds);
    this.ifRight = new Float64Array(model.data.byRespondent.count);
    this.products = new Float64Array(model.labels + 1);
    this.logScales = new Float64Array(model.labels + 1);
  }

  slopesOf(axis: Axis): Float64Array {
    return this.slopes.get(axis) as Float64Array;
  }

  /** Finds the slopes at the state. @returns The log-likelihood, if it is wanted. */
  weigh(wantsValue: boolean): number {
    const { columns, keyPriors, state } = this.parts;
    const { labels } = state.model;
    columns.prepare();
    for (const sums of [this.keyCounts, this.known, this.knowable, this.unsaid]) sums.fill(0);
    const ofColumns = this.weighColumns(wantsValue);
    this.unsaid.forEach((unsaid, kind) => {
      for (let label = 0; label < labels; label++) {
        const prior = keyPriors.chances[keyPriors.firstOf(kind) + label * state.shares.length];
        this.keyCounts[kind * labels + label] += prior * unsaid;
      }
    });
    return ofColumns + this.weighRows();
  }

  /** But for Π G(x). */
  private weighColumns(wantsValue: boolean): number {
    const { state, tables, keyPriors } = this.parts;
    const { firsts, labels, pass } = this.cells.columns;
    const { starts, others } = pass.lines;
    const { order, known, knowable, ifRight, products, logScales, keyCounts, unsaid } = this;
    const [odds, abilities] = [tables.odds.values, tables.abilities.values];
    const { width } = tables;
    const cultures = state.shares.length;
    const labelCount = state.model.labels;
    const priors = keyPriors.chances;
    const kindOf = keyPriors.sorted.ofItem;
    const difficulty = state.populations.difficulty.axes.at(0);
    const itemOdds = state.items.current.odds;
    const ofItems = difficulty && this.slopesOf(difficulty);
    const factors = state.ability.locations.map(exp);

    let value = 0;
    for (let index = 0; index < order.length; index++) {
      const column = order[index];
      const first = firsts[column];
      const end = firsts[column + 1];
      const firstEntry = starts[first];
      const item = Math.floor((column * width) / cultures);
      const kind = kindOf[item];
      const firstPrior = keyPriors.firstOf(kind);
      for (let lane = 0; lane < width; lane++) {
        const slot = column * width + lane;
        const ease = factors[slot - item * cultures] / (ofItems ? itemOdds[slot] : 1);

        // The cells' products, as in kernels/gpujs/extended/cells.ts.
        let slope = 0;
        let top = 0;
        for (let cell = first, entry = firstEntry; cell < end; cell++) {
          let product = 1;
          let logScale = 0;
          for (const last = starts[cell + 1]; entry < last; entry++) {
            const rowCell = others[entry];
            const at = rowCell * width + lane;
            const match = 1 + odds[at] * ease;
            const total = 1 + abilities[at] * ease;
            const knowing = 1 - 1 / total;
            knowable[rowCell] += knowing;
            slope += knowing;
            ifRight[entry - firstEntry] = 1 - 1 / match;
            product *= match;
            if (product > LARGE) {
              logScale += log(product);
              product = 1;
            }
            if (wantsValue) value -= log(total);
          }
          products[cell - first] = product;
          logScales[cell - first] = logScale;
          if (logScale > top && priors[firstPrior + labels[cell] * cultures] > 0) top = logScale;
        }

        // In units of e^top, a key weighs its prior times its cell's product, or times 1.
        const one = top === 0 ? 1 : exp(-top);
        let weight = one;
        for (let cell = first; cell < end; cell++) {
          const prior = priors[firstPrior + labels[cell] * cultures];
          const logScale = logScales[cell - first];
          const scale = logScale === top ? 1 : exp(Math.min(0, logScale - top));
          weight += (products[cell - first] *= prior * scale) - prior * one;
        }
        if (wantsValue) value += log(weight) + top;

        // A response was known if its label is the key, and then not always.
        const inverse = 1 / weight;
        unsaid[kind] += one * inverse;
        for (let cell = first, entry = firstEntry; cell < end; cell++) {
          const label = labels[cell];
          if (label === labelCount) break; // "Don't know" comes last.
          const chance = products[cell - first] * inverse;
          const prior = priors[firstPrior + label * cultures];
          keyCounts[kind * labelCount + label] += chance - prior * one * inverse;
          for (const last = starts[cell + 1]; entry < last; entry++) {
            const wasKnown = chance * ifRight[entry - firstEntry];
            known[others[entry]] += wasKnown;
            slope -= wasKnown;
          }
        }
        if (ofItems) ofItems[slot] = slope;
      }
    }
    return value;
  }

  /** @returns log Π G(x). */
  private weighRows(): number {
    const { state, tables } = this.parts;
    const { model, ability, populations } = state;
    const { firsts, labels, choices, pass } = this.cells.rows;
    const { biases, rates, abstentions } = tables.guessing;
    const ofAbility = this.slopesOf(ability).fill(0);
    const ofRate = populations.guessRate.axes.map((axis) => this.slopesOf(axis).fill(0)).at(0);
    const ofBiases = populations.bias.axes.map((axis) => this.slopesOf(axis));
    const contrasts = model.splits.map(contrastOf);
    const ofLogWeights = new Float64Array(model.labels);

    let value = 0;
    for (let row = 0; row < rates.length; row++) {
      ofLogWeights.fill(0);
      for (let cell = firsts[row]; cell < firsts[row + 1]; cell++) {
        const responses = lineLength(pass.lines, cell);
        const guessed = responses - this.known[cell];
        const guess = tables.guesses[cell];
        const label = labels[cell];
        value += guess >= LEAST_GUESS ? responses * log(guess) : -Infinity;
        ofAbility[row] += this.known[cell] - this.knowable[cell];
        if (ofRate)
          ofRate[row] += guessed * (label < model.labels ? abstentions[row] : -rates[row]);
        if (label === model.labels) continue;

        ofLogWeights[label] += guessed;
        // One over the total bias of the cell's choices.
        const overOffered = guess / (rates[row] * biases[label * rates.length + row]);
        for (let choice = 0; choice < model.labels; choice++) {
          if (choices[cell] === ALL_LABELS || (choices[cell] >>> choice) & 1)
            ofLogWeights[choice] -= guessed * biases[choice * rates.length + row] * overOffered;
        }
      }
      for (let split = 0; split < ofBiases.length; split++) {
        let slope = 0;
        for (const label of model.splits[split].left)
          slope += contrasts[split][0] * ofLogWeights[label];
        for (const label of model.splits[split].right)
          slope += contrasts[split][1] * ofLogWeights[label];
        ofBiases[split][row] = slope;
      }
    }
    return value;
  }
}

/** Columns whose cells are as long come together, so that the ends of their short loops are predicted. */
function sortByShape({ firsts, pass }: Cells): Int32Array {
  const byShape = new Map<string, number[]>();
  for (let column = 0; column < firsts.length - 1; column++) {
    const starts = pass.lines.starts.subarray(firsts[column], firsts[column + 1] + 1);
    const shape = starts.map((start) => start - starts[0]).join();
    if (!byShape.get(shape)?.push(column)) byShape.set(shape, [column]);
  }
  return Int32Array.from([...byShape.values()].flat());
}
