/** A fit's report, a section at a time. A section with nothing to say gives no blocks. */
import type { Report } from '../document.js';
import { checkBlocks } from './checks.js';
import { convergenceBlocks } from './convergence.js';
import { cultureBlocks } from './cultures.js';
import { estimatorBlocks } from './estimators.js';
import { findingsOf } from './findings.js';
import { difficultyBlocks, itemTables } from './items.js';
import { keyBlocks } from './key.js';
import { methodBlocks } from './methods.js';
import { modeBlocks } from './modes.js';
import { repeatBlocks } from './repeat.js';
import { respondentBlocks } from './respondents.js';
import { responseBlocks } from './responses.js';
import type { Subject } from '../subject.js';
import { dataSize, titleOf } from './wording.js';

export function fitReport(subject: Subject): Report {
  const { result } = subject;
  const { convergence, filter, shard } = result;
  return {
    title: titleOf('Consensus analysis', result.data),
    subtitle: `${dataSize(result.data)}, fitted by the General Condorcet Model (${result.model}, ${result.method})${shard ? `, in shard ${shard.index} of ${shard.count}` : ''}.`,
    findings: findingsOf(subject),
    warnings: result.warnings
      .map(({ message }) => message)
      .filter((message) => message !== convergence?.verdict),
    sections: [
      { title: 'Modes', blocks: modeBlocks(subject) },
      {
        title: typeof result.cultures?.[0].group === 'string' ? 'Groups' : 'Cultures',
        blocks: cultureBlocks(result),
      },
      {
        title: 'Answer key',
        blocks: [...keyBlocks(subject), ...difficultyBlocks(result), ...itemTables(result)],
      },
      { title: 'Respondents', blocks: respondentBlocks(result) },
      { title: 'Responses', blocks: responseBlocks(subject) },
      { title: 'Convergence', blocks: convergenceBlocks(subject) },
      { title: filter ? 'Particle filter' : 'Search', blocks: estimatorBlocks(result) },
      { title: 'Model fit', blocks: checkBlocks(result) },
      { title: 'Methods', blocks: [...methodBlocks(subject), ...repeatBlocks(subject)] },
    ],
  };
}
