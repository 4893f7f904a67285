/** A model in words, as a paper would state it. */
import { listed } from '../data/phrases.js';
import { EFFECT } from '../models/covariates.js';
import { inWords, measuresOf } from './measures.js';
import { hasKey, type ModelResult } from './result.js';
import { sentences } from './wording/phrases.js';

/** Plain data, which a comparison saves for each of its fits. */
export interface Assumptions {
  /** Whole sentences, each of which begins with a word of ours. */
  readonly structure: readonly string[];
  /** By parameter, in words. */
  readonly priors: Readonly<Record<string, string>>;
  readonly constraints: readonly string[];
}

export interface Description {
  /** Of a report. */
  readonly title: string;
  /** It follows "fitted by". */
  readonly model: string;
  /** It follows that in a methods paragraph, with its leading space or comma. */
  readonly source: string;
  /** It follows "We estimated". */
  readonly estimands: string;
  readonly assumptions: Assumptions;
  /** The scale of a covariate's effect. It follows "Ability here is". */
  readonly ability?: string;
  /** Variables that a paper's table leaves out: they are not identified, or mean nothing there. */
  readonly unreported?: readonly string[];
}

/** What can be said of any model. */
export function plainDescription(result: ModelResult): Description {
  const namesIn = (rows: readonly object[]): string[] => [
    ...new Set(measuresOf(rows, [EFFECT]).map(({ variable }) => inWords(variable))),
  ];
  const each = (noun: string, names: readonly string[]): string[] =>
    names.length > 0 ? [`each ${noun}’s ${listed(names, 'and')}`] : [];
  const estimands = [
    ...(hasKey(result) ? ['the answer key'] : []),
    ...each('item', namesIn(result.items)),
    ...each('respondent', namesIn(result.respondents)),
    ...namesIn([result.parameters]).map((name) => `the ${name}`),
  ];
  return {
    title: hasKey(result) ? 'Consensus analysis' : 'Item analysis',
    model: `the model ${result.model}`,
    source: '',
    estimands: listed(estimands, 'and'),
    assumptions: { structure: [], priors: {}, constraints: [] },
  };
}

export function assumptionText({ structure, priors, constraints }: Assumptions): string {
  const list = priorList(priors);
  return sentences(...structure, list && `Priors were ${list}.`, ...constraints);
}

/** Such as "Beta(2, 2) for ability; Beta(1, 1) for bias and difficulty". */
export function priorList(priors: Assumptions['priors']): string {
  const parameters = Object.keys(priors).sort();
  const clause = (prior: string): string => {
    const own = parameters.filter((parameter) => priors[parameter] === prior);
    return `${prior} for ${listed(own, 'and')}`;
  };
  return [...new Set(parameters.map((parameter) => priors[parameter]))].map(clause).join('; ');
}
