/**
 * Redoes Tables 2 to 6 of Karabatsos & Batchelder (2003) on one core, and prints them as Markdown.
 *
 *   node dist/bench/paper/main.js [--help]
 */
import { Command, Option } from 'commander';
import { GCM_SAMPLERS, type GcmSampler } from '../../src/models/gcm/model.js';
import { someOf, wholeNumber } from '../support/flags.js';
import { reproduceMedicalTables } from './medical.js';
import { reproduceSimulation } from './simulation.js';

const PARTS = ['medical', 'simulation'] as const;

const { replicates, seed, parts, sampler } = new Command()
  .option('--replicates <n>', 'data sets of each simulated condition', wholeNumber, 100)
  .option('--seed <seed>', 'for the data and the chains', '1')
  .option('--parts <names>', 'medical (Tables 2 to 4), simulation (5 and 6)', someOf(PARTS), [
    ...PARTS,
  ])
  .addOption(
    new Option('--sampler <sampler>', 'of the simulation')
      .choices(GCM_SAMPLERS)
      .default('adaptive'),
  )
  .parse()
  .opts<{
    replicates: number;
    seed: string;
    parts: (typeof PARTS)[number][];
    sampler: GcmSampler;
  }>();

if (parts.includes('medical')) await reproduceMedicalTables(seed);
if (parts.includes('simulation')) await reproduceSimulation(replicates, seed, sampler);
