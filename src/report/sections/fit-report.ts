/** A fit's report, a section at a time. A section with nothing to say gives no blocks. */
import type { Fit } from '../../findings/fit.js';
import { cultureNoun, dataSize } from '../../findings/wording/phrases.js';
import { findingsOf } from '../../findings/wording/questions.js';
import type { Report } from '../document.js';
import { titleOf } from './captions.js';
import { checkBlocks } from './checks.js';
import { convergenceBlocks } from './convergence.js';
import { cultureBlocks } from './cultures.js';
import { estimatorBlocks } from './estimators.js';
import { difficultyBlocks, itemTables } from './items.js';
import { keyBlocks } from './key.js';
import { methodBlocks } from './methods.js';
import { modeBlocks } from './modes.js';
import { repeatBlocks } from './repeat.js';
import { respondentBlocks } from './respondents.js';
import { responseBlocks } from './responses.js';

export function fitReport(fit: Fit): Report {
  const { result } = fit;
  const { convergence, filter, shard } = result;
  return {
    title: titleOf('Consensus analysis', result.data),
    subtitle: `${dataSize(result.data)}, fitted by the General Condorcet Model (${result.model}, ${result.method})${shard ? `, in shard ${shard.index} of ${shard.count}` : ''}.`,
    findings: findingsOf(fit),
    warnings: result.warnings
      .map(({ message }) => message)
      .filter((message) => message !== convergence?.verdict),
    sections: [
      { title: 'Modes', blocks: modeBlocks(fit) },
      {
        title: result.cultures && cultureNoun(result.cultures) === 'group' ? 'Groups' : 'Cultures',
        blocks: cultureBlocks(result),
      },
      {
        title: 'Answer key',
        blocks: [...keyBlocks(fit), ...difficultyBlocks(result), ...itemTables(result)],
      },
      { title: 'Respondents', blocks: respondentBlocks(result) },
      { title: 'Responses', blocks: responseBlocks(fit) },
      { title: 'Convergence', blocks: convergenceBlocks(fit) },
      { title: filter ? 'Particle filter' : 'Search', blocks: estimatorBlocks(result) },
      { title: 'Model fit', blocks: checkBlocks(result) },
      { title: 'Methods', blocks: [...methodBlocks(fit), ...repeatBlocks(fit)] },
    ],
  };
}
