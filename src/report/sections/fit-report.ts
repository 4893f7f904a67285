/** A fit's report, a section at a time. A section with nothing to say gives no blocks. */
import type { ModelFit } from '../../findings/fit.js';
import { dataSize } from '../../findings/wording/phrases.js';
import { findingsOf } from '../../findings/wording/questions.js';
import type { Report, Section } from '../document.js';
import { titleOf } from './captions.js';
import { checkBlocks } from './checks.js';
import { classicalBlocks } from './classical.js';
import { convergenceBlocks } from './convergence.js';
import { effectBlocks } from './effects.js';
import { estimatorBlocks } from './estimators.js';
import { methodBlocks } from './methods.js';
import { modeBlocks } from './modes.js';
import { repeatBlocks } from './repeat.js';
import { estimateSections } from './estimates.js';

/** What a model shows of its estimates. */
export type OwnSections = (fit: ModelFit) => Section[];

export function fitReport(fit: ModelFit, own: OwnSections = estimateSections): Report {
  const { result, description } = fit;
  const { convergence, filter, shard } = result;
  return {
    title: titleOf(description.title, result.data),
    subtitle: `${dataSize(result.data)}, fitted by ${description.model} (${description.model.includes(result.model) ? '' : `${result.model}, `}${result.method})${shard ? `, in shard ${shard.index} of ${shard.count}` : ''}.`,
    findings: findingsOf(fit),
    warnings: result.warnings
      .map(({ message }) => message)
      .filter((message) => message !== convergence?.verdict),
    sections: [
      { title: 'Modes', blocks: modeBlocks(fit) },
      ...own(fit),
      { title: 'Covariates', blocks: effectBlocks(fit) },
      { title: 'Classical analysis', blocks: classicalBlocks(fit) },
      { title: 'Convergence', blocks: convergenceBlocks(fit) },
      { title: filter ? 'Particle filter' : 'Search', blocks: estimatorBlocks(result) },
      { title: 'Model fit', blocks: checkBlocks(result) },
      { title: 'Methods', blocks: [...methodBlocks(fit), ...repeatBlocks(fit)] },
    ],
  };
}
