/** The verdict; and the run's diagnostics, with what is needed to repeat it. */
import { fixed, percent } from '../../data/figures.js';
import { counted } from '../../data/phrases.js';
import type { Convergence, Figure, ModelResult } from '../../findings/result.js';
import { clauses, sentences } from '../../findings/wording/phrases.js';
import { RHAT_MEANING } from '../../findings/wording/terms.js';
import { trustFindings } from '../../findings/wording/trust.js';
import { command, facts, heading, note, paragraph, type Block, type Fact } from './page.js';
import { names } from './wording.js';

export function verdictSection(result: ModelResult): Block[] {
  const [{ question }, ...parts] = trustFindings(result);
  const { verdict, advice, suggestion } = result.trust;
  return [
    heading(question),
    paragraph(verdict),
    facts(...parts.map((part): Fact => [part.question, sentences(part.answer, part.detail)]), [
      'What next?',
      advice ?? '',
    ]),
    ...(suggestion === null ? [] : [command(suggestion)]),
  ];
}

export function runSection({ convergence, engine, sampler, seed, seconds }: ModelResult): Block[] {
  const run: Fact[] = [
    ['Engine', `${engine.name} on ${engine.device}`],
    ['Sampler', sampler === 'adaptive' ? '' : (sampler ?? '')],
    ['Seed', seed],
    [
      'Time',
      `${fixed(seconds.total, 2)} s (${fixed(seconds.sampling, 2)} s ${convergence ? 'sampling' : 'estimating'})`,
    ],
  ];
  if (convergence === null) return [heading('The run'), facts(...run)];
  return [
    heading('The run'),
    facts(...chainFacts(convergence), ...diagnosticFacts(convergence), ...run),
    note(
      `${RHAT_MEANING} ESS is the number of independent draws that the run is worth. Each figure is the worst over all parameters.`,
    ),
  ];
}

function chainFacts({
  chains,
  superchains,
  warmup,
  draws,
  thin,
  stuckChains,
}: Convergence): Fact[] {
  const kept = counted(draws, 'draw') + (thin > 1 ? `, ${thin} sweeps apart` : '');
  const stuck = `${names(stuckChains.map(String))} (kept in every estimate)`;
  return [
    ['Chains', `${fixed(chains, 0)}, from ${counted(superchains, 'starting point')}`],
    ['Each chain', `${counted(warmup, 'warm-up sweep')}, then ${kept}`],
    ['Stuck chains', stuckChains.length > 0 ? stuck : ''],
  ];
}

function diagnosticFacts(convergence: Convergence): Fact[] {
  const { maxRhat, maxNestedRhat, minEssBulk, minEssTail, decaySweeps, acceptance } = convergence;
  const labelled = (label: string, figure: Figure, digits: number): string =>
    `${label} ${fixed(figure, digits) || 'not available'}`;
  const rates = Object.entries(acceptance).map(
    ([move, rate]) => rate !== null && `${move} ${percent(rate)}`,
  );
  return [
    ['R-hat', clauses(labelled('nested', maxNestedRhat, 3), labelled('split', maxRhat, 3))],
    ['ESS', clauses(labelled('bulk', minEssBulk, 0), labelled('tail', minEssTail, 0))],
    [
      'Autocorrelation',
      decaySweeps === null
        ? minEssTail === null
          ? 'not available'
          : 'not seen to die out in this run'
        : `dies out by a lag of ${counted(decaySweeps, 'sweep')}`,
    ],
    ['Acceptance', clauses(...rates)],
  ];
}
