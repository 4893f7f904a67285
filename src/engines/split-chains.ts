/** Runs one job as several, a share of the superchains each. By the contract, that changes no result. */
import { copyRows } from '../math/copy-rows.js';
import {
  bundleCount,
  createDrawBlock,
  joinColumns,
  runStart,
  someColumns,
  type DrawBlock,
} from '../models/draws.js';
import { touchPages } from '../platform/pages.js';
import type { Threads } from '../platform/threads.js';
import { keptSweeps, type Chains, type Job, type Moments, type Proposals } from './engine.js';

/** A saved state is read as `[row][chain]` words, so that any number of shares can restore it. */
const wordsOf = (bytes: Uint8Array): Uint32Array => new Uint32Array(new Uint8Array(bytes).buffer);

interface Share {
  readonly chains: Chains;
  /** Its superchains, from `first` up to `end`. */
  readonly first: number;
  readonly end: number;
}

type Table = Float32Array | Uint32Array;

/** @param starters Each starts a share. Those beyond the number of superchains get none. */
export async function splitChains(
  job: Job,
  starters: readonly ((share: Job) => Promise<Chains>)[],
  threads: Threads,
): Promise<Chains> {
  const { starts, superchainSize } = job;
  const chains = starts.length * superchainSize;
  const shares = await startShares(job, starters.slice(0, starts.length));
  const all = <Result>(
    call: (chains: Chains, share: Share) => Result,
  ): Promise<Awaited<Result>[]> => Promise.all(shares.map((share) => call(share.chains, share)));

  const join = <Values extends Table>(tables: readonly Values[]): Values =>
    joinColumns(
      shares.map(({ first, end }, at) => ({
        values: tables[at],
        chains: (end - first) * superchainSize,
      })),
    );
  const part = <Values extends Table>(table: Values, { first, end }: Share): Values =>
    someColumns(table, chains, first * superchainSize, end * superchainSize);
  const joinEach = <Tables extends Record<keyof Tables, Table>>(parts: readonly Tables[]): Tables =>
    mapTables(parts[0], (_, name) => join(parts.map((own) => own[name])));
  const proposalsOf = (whole: Proposals, { first, end }: Share): Proposals =>
    mapTables(whole, (table) => {
      const length = table.length / starts.length;
      return table.subarray(first * length, end * length);
    });

  const stretch: Pick<Chains, 'readStretch' | 'writeStretch'> = {
    readStretch: async () => joinEach(await all((own) => (own as Required<Chains>).readStretch())),
    async writeStretch(moments): Promise<void> {
      await all((own, share) =>
        own.writeStretch?.(mapTables(moments, (table) => part(table, share))),
      );
    },
  };
  return {
    version: shares[0].chains.version,
    ...(shares[0].chains.readStretch && stretch),

    async tune(proposals): Promise<void> {
      await all((own, share) => own.tune(proposals.map((group) => proposalsOf(group, share))));
    },

    async advance(block) {
      const draws = createDrawBlock(job.model.shape, chains, chains, keptSweeps(block).length);
      const touching = touchPages(draws.reals, threads);
      const results = await all(async (own, { first }) => {
        const [result] = await Promise.all([own.advance(block), touching]);
        placeDraws(result.draws, draws, first * superchainSize);
        return result;
      });
      return {
        draws,
        probabilitySums: join(results.map((own) => own.probabilitySums)),
        accepted: join(results.map((own) => own.accepted)),
      };
    },

    async takeMoments(): Promise<Moments[]> {
      const taken = await all((own) => own.takeMoments());
      return taken[0].map((_, group) => joinEach(taken.map((own) => own[group])));
    },

    async save(): Promise<Uint8Array> {
      const { buffer } = join((await all((own) => own.save())).map(wordsOf));
      return new Uint8Array(buffer);
    },

    async restore(state): Promise<void> {
      const words = wordsOf(state);
      await all((own, share) => own.restore(new Uint8Array(part(words, share).buffer)));
    },

    async rest(): Promise<void> {
      await all((own) => own.rest?.());
    },

    async close(): Promise<void> {
      await all((own) => own.close());
    },
  };
}

async function startShares(
  job: Job,
  starters: readonly ((share: Job) => Promise<Chains>)[],
): Promise<Share[]> {
  const boundOf = (share: number): number =>
    Math.floor((share * job.starts.length) / starters.length);
  const starting = starters.map(async (start, at): Promise<Share> => {
    const [first, end] = [boundOf(at), boundOf(at + 1)];
    const firstChain = job.firstChain + first * job.superchainSize;
    const chains = await start({ ...job, firstChain, starts: job.starts.slice(first, end) });
    return { chains, first, end };
  });
  try {
    return await Promise.all(starting);
  } catch (error) {
    await Promise.allSettled(starting.map(async (share) => (await share).chains.close()));
    throw error;
  }
}

/** `whole` is a single bundle, of as many draws. */
function placeDraws(own: DrawBlock, whole: DrawBlock, firstChain: number): void {
  const { lanes, chains } = own;
  for (const kind of ['reals', 'categories'] as const) {
    for (let bundle = 0; bundle < bundleCount(own); bundle++) {
      const [from, end] = [bundle, bundle + 1].map((each) => runStart(own, kind, each, 0));
      const target = whole[kind].subarray(firstChain + bundle * lanes);
      const width = Math.min(lanes, chains - bundle * lanes);
      copyRows(own[kind].subarray(from, end), lanes, target, whole.lanes, width);
    }
  }
}

function mapTables<Tables extends Record<keyof Tables, Table>>(
  tables: Tables,
  change: (table: Table, name: keyof Tables) => Table,
): Tables {
  const names = Object.keys(tables) as (keyof Tables)[];
  return Object.fromEntries(names.map((name) => [name, change(tables[name], name)])) as Tables;
}
