/** An instance of `kernels/simd/checks`, and the loading of draws into it. */
import { YES, type Lines } from '../data/responses.js';
import { readDraw, type PickedDraws } from './subsample.js';

export interface KernelSetup {
  readonly module: WebAssembly.Module;
  readonly subsample: PickedDraws;
}

interface Routines {
  prepareDistribution(
    respondents: number,
    items: number,
    cultures: number,
    labels: number,
    kinds: number,
    hasChoices: boolean,
  ): void;
  prepareLines(responses: number): void;
  prepareReplicates(
    responses: number,
    probabilityUnits: number,
    misfitUnits: number,
    fewestResponses: number,
    tie: number,
  ): void;
  replicate(firstKey: number, secondKey: number, lowerCut: number, upperCut: number): number;
  preparePairs(slots: number, pairs: number, sharedItems: number): void;
  correlateAll(firstKey: number, secondKey: number): void;
  prepareMemberships(): void;
  weighMemberships(): void;
}

export type ArrayType<View> = new (buffer: ArrayBuffer, offset: number, length: number) => View;

export class CheckKernel {
  readonly routines: Routines;
  /** As odds. */
  readonly ability: Float64Array;
  private readonly difficulty: Float64Array;
  private readonly guesses: Float64Array;
  private readonly key: Uint8Array;
  private readonly culture: Uint8Array;

  private readonly subsample: PickedDraws;
  private readonly memory = new WebAssembly.Memory({ initial: 1 });
  private readonly exports: WebAssembly.Exports;

  /** @param prepare Must do all other allocating, since memory that grows leaves its views empty. */
  constructor(
    { module, subsample }: KernelSetup,
    byItem: Lines | null,
    prepare: (routines: Routines) => void,
  ) {
    const { respondents, items, cultures, labels, kinds, choices, groups } = subsample.layout;
    this.subsample = subsample;
    this.exports = new WebAssembly.Instance(module, { env: { memory: this.memory } }).exports;
    const routines = (this.routines = this.exports as unknown as Routines);
    routines.prepareDistribution(respondents, items, cultures, labels, kinds, Boolean(choices));
    if (byItem) routines.prepareLines(byItem.others.length);
    prepare(routines);

    this.ability = this.view('ability', Float64Array, respondents);
    this.difficulty = this.view('difficulty', Float64Array, cultures * items).fill(1);
    this.guesses = this.view('guesses', Float64Array, respondents * kinds);
    this.key = this.view('key', Uint8Array, cultures * items);
    this.culture = this.view('culture', Uint8Array, respondents);
    if (groups) this.culture.set(groups);
    if (choices) this.write('choices', choices);
    if (byItem) for (const name of ['starts', 'others'] as const) this.write(name, byItem[name]);
  }

  view<View>(name: string, type: ArrayType<View>, length: number): View {
    const address = (this.exports[name] as WebAssembly.Global<'i32'>).value >>> 0;
    return new type(this.memory.buffer, address, length);
  }

  write(name: string, values: Uint32Array): void {
    this.view(name, Uint32Array, values.length).set(values);
  }

  /** Makes the kernel's distribution that of one of the picked draws, and returns the draw's reals. */
  load(draw: number): Float32Array {
    const { blocks, picks, layout } = this.subsample;
    const reals = readDraw(blocks, 'reals', picks[draw]);
    const categories = readDraw(blocks, 'categories', picks[draw]);
    for (const name of ['key', 'culture'] as const) {
      const { offset, size } = layout.categories[name];
      this[name].set(categories.subarray(offset, offset + size));
    }
    for (const name of ['ability', 'difficulty'] as const) {
      const [{ offset, size }, odds] = [layout.reals[name], this[name]];
      for (let unit = 0; unit < size; unit++)
        odds[unit] = reals[offset + unit] / (1 - reals[offset + unit]);
    }
    this.loadGuesses(reals);
    return reals;
  }

  private loadGuesses(reals: Float32Array): void {
    const { guesses } = this;
    const { layout } = this.subsample;
    const { respondents, labels, kinds } = layout;
    const { bias, guessRate } = layout.reals;
    const weightOf = (respondent: number, label: number): number => {
      if (bias.size === 0) return 1;
      if (bias.size > respondents) return reals[bias.offset + label * respondents + respondent];
      const yes = reals[bias.offset + respondent];
      return label === YES ? yes : 1 - yes;
    };
    for (let respondent = 0; respondent < respondents; respondent++) {
      const start = respondent * kinds;
      const rate = kinds > labels ? reals[guessRate.offset + respondent] : 1;
      // In float32 the weights may not add up to 1.
      let total = 0;
      for (let label = 0; label < labels; label++)
        total += guesses[start + label] = weightOf(respondent, label);
      for (let label = 0; label < labels; label++) guesses[start + label] *= rate / total;
      if (kinds > labels) guesses[start + labels] = 1 - rate;
    }
  }
}
