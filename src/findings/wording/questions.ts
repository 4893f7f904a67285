/** What a reader wants to know first, in plain sentences. */
import type { ModelFit } from '../fit.js';
import { hasKey, type ModelResult } from '../result.js';
import { misfitFinding } from './checks.js';
import { consensusOf } from './consensus.js';
import { enoughFindings } from './enough.js';
import type { Finding } from './finding.js';
import { overturnFinding, uncertaintyFinding } from './key.js';
import { searchFindings } from './method.js';
import { capitalised } from './phrases.js';
import { scoreFindings } from './score.js';

export function findingsOf(fit: ModelFit): Finding[] {
  const { result } = fit;
  if (!hasKey(result))
    return [...chainAgreement(result), ...searchFindings(result), misfitFinding(result)];
  return [
    { question: 'Is there a consensus?', ...consensusOf({ ...fit, result }) },
    ...chainAgreement(result),
    ...searchFindings(result),
    uncertaintyFinding(result),
    overturnFinding(result),
    misfitFinding(result),
    ...scoreFindings(result),
    ...enoughFindings(result),
  ];
}

function chainAgreement({ convergence }: ModelResult): Finding[] {
  if (convergence === null) return [];
  const { converged, verdict, chains, superchains, modes } = convergence;
  const isUsable = converged && !verdict.startsWith('Converged, but');
  const detail = capitalised(verdict.replace(/^(Not c|C)onverged: /, ''));
  const alone = chains === 1 ? 'There was only one.' : 'Yes, but they all had one start.';
  const agreed = superchains === 1 ? alone : 'Yes.';
  const answer = converged ? agreed : modes.length > 1 ? 'No.' : 'Not yet.';
  return [{ question: 'Did the chains agree?', answer, detail, isConcern: !isUsable }];
}
