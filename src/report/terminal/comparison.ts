/** Which model to use, and the figures behind that. */
import { fixed } from '../../data/figures.js';
import { grouped } from '../../data/phrases.js';
import type { WeighedModel } from '../../findings/compare/evidence.js';
import { countNameOf } from '../../findings/compare/names.js';
import { clauses, sentences } from '../../findings/wording/phrases.js';
import {
  criteriaListing,
  evidenceListings,
  looListings,
  variantsMeaning,
} from '../listings/comparison.js';
import type { Comparison } from '../saved-comparison.js';
import { dataSection } from './data.js';
import { listingSection } from './layout.js';
import { facts, heading, note, paragraph, type Block } from './page.js';

export function summarizeComparison(result: Comparison): Block[] {
  const { choice, seed, seconds } = result;
  const isShortened = result.models.some(({ model }) => shortened(model) !== model);
  return [
    ...dataSection(result),
    heading('Which model to use'),
    paragraph(choice.verdict),
    note(sentences(variantsMeaning(result.models), isShortened && meaningOfK(result))),
    ...(result.method === 'smc'
      ? evidenceSections(result.models)
      : result.method === 'em'
        ? listingSection(criteriaListing(renamed(result.models)))
        : looListings(renamed(result.models)).flatMap((listing) => listingSection(listing))),
    facts(['Seed', seed], ['Time', `${fixed(seconds.total, 2)} s`]),
  ];
}

function meaningOfK(result: Comparison): string {
  const names = result.method === 'smc' ? [] : result.models.map(countNameOf);
  const own = names.find((name) => name !== 'cultures');
  return own ? `K counts ${own}.` : 'K counts cultures, and G known groups.';
}

function evidenceSections(models: readonly WeighedModel[]): Block[] {
  const all = (of: (model: WeighedModel) => string): string => clauses(...new Set(models.map(of)));
  return [
    ...evidenceListings(models).flatMap((listing) => listingSection(listing)),
    heading('The runs'),
    facts(
      ['Particles', all(({ particles }) => grouped(particles))],
      ['Engine', all(({ engine }) => engine.name)],
    ),
  ];
}

function renamed<Model extends { model: string }>(models: readonly Model[]): Model[] {
  return models.map((each) => ({ ...each, model: shortened(each.model) }));
}

/** So that a narrow column still tells the fits apart. */
function shortened(model: string): string {
  return model
    .replace(/ with (\d+) (culture|class|factor)e?s?/, ' K=$1')
    .replace(/ with (\d+) groups/, ' G=$1');
}
