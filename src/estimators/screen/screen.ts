/**
 * The passes over the responses that every fit makes once: for families, patterns and misfit. They are
 * in WebAssembly, since JavaScript would be done with them before it had been compiled.
 */
import type { Responses } from '../../data/responses.js';
import { simdModule } from '../../platform/assets.js';
import { requireAddresses } from '../../platform/threads.js';

type Routine =
  | ('numbers' | 'table' | 'words' | 'dimensionsOf' | 'momentsOf' | 'residualsOf')
  | ('campSums' | 'markShared' | 'moveBetweenCamps')
  | ('discriminate' | 'slopesOf' | 'stepEffects' | 'testOf' | 'effectsOf')
  | ('linkClusters' | 'linkageOf' | 'tallyAgreement')
  | ('answersOf' | 'countsOf' | 'expect' | 'fidelityOf' | 'maximise' | 'treeOf')
  | ('matchSurprises' | 'meetingsOf' | 'meetRows' | 'takeChances' | 'totalsOf');

export class Screen {
  /** kernel/index.ts. An array or an object goes by its address. */
  readonly kernel: Record<Routine, (...values: number[]) => number>;
  readonly table: number;
  private readonly memory: WebAssembly.Memory;

  constructor(readonly data: Responses) {
    requireAddresses();
    this.memory = new WebAssembly.Memory({ initial: 1 });
    const { labels, choices = [], byRespondent, byItem } = data;
    const imports = { env: { memory: this.memory } };
    this.kernel = new WebAssembly.Instance(simdModule('screen'), imports)
      .exports as Screen['kernel'];
    const lines = [byRespondent, byItem].flatMap(({ starts, others }) => [starts, others]);
    const arrays = [choices, ...lines].map((values) => this.put(values));
    this.table = this.kernel.table(labels.length, byItem.labels, ...arrays);
  }

  put(words: ArrayLike<number>): number {
    const address = this.kernel.words(words.length);
    this.words(address).set(words);
    return address;
  }

  /** A view, as is `numbers`. It lasts until the kernel next makes anything. */
  words(address: number): Int32Array {
    return new Int32Array(this.memory.buffer, address >>> 0, this.bytesAt(address) / 4);
  }

  numbers(address: number): Float64Array {
    return new Float64Array(this.memory.buffer, address >>> 0, this.bytesAt(address) / 8);
  }

  /** AssemblyScript keeps an object's size just before it. */
  private bytesAt(address: number): number {
    return new Uint32Array(this.memory.buffer, (address >>> 0) - 4, 1)[0];
  }
}
