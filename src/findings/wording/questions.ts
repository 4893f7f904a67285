/** What a reader wants to know first, in plain sentences. */
import { isFactorResult } from '../factor/result.js';
import { factorCountFinding, fitIndicesFinding } from '../factor/wording.js';
import type { ModelFit } from '../fit.js';
import { rated } from '../ratings/result.js';
import { consensusFinding, truthScoreFindings } from '../ratings/wording.js';
import { hasKey } from '../result.js';
import { misfitFinding } from './checks.js';
import { consensusOf } from './consensus.js';
import { effectFindings } from './effects.js';
import { enoughFindings } from './enough.js';
import { familyFindings } from './families.js';
import type { Finding } from './finding.js';
import { overturnFinding, uncertaintyFinding } from './key.js';
import { scoreFindings } from './score.js';
import { trustFindings } from './trust.js';

export function findingsOf(fit: ModelFit): Finding[] {
  const { result } = fit;
  const own = rated(result);
  if (own)
    return [
      ...trustFindings(result),
      consensusFinding(fit),
      ...effectFindings(fit),
      misfitFinding(result),
      ...truthScoreFindings(own),
    ];
  if (isFactorResult(result))
    return [
      ...trustFindings(result),
      factorCountFinding(result),
      fitIndicesFinding(result),
      misfitFinding(result),
    ];
  if (!hasKey(result))
    return [...trustFindings(result), ...effectFindings(fit), misfitFinding(result)];
  return [
    ...trustFindings(result),
    { question: 'Is there a consensus?', ...consensusOf({ ...fit, result }) },
    ...effectFindings(fit),
    ...familyFindings(result),
    uncertaintyFinding(result),
    overturnFinding(result),
    misfitFinding(result),
    ...scoreFindings(result),
    ...enoughFindings(result),
  ];
}
