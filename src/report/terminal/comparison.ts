/** Which model to use, and the figures behind that. */
import { fixed } from '../../data/figures.js';
import { grouped } from '../../data/phrases.js';
import type { EvidenceComparison, WeighedModel } from '../../findings/compare/evidence.js';
import type { ComparedModel, CompareResult } from '../../findings/compare/result.js';
import { clauses, sentences } from '../../findings/wording/phrases.js';
import { evidenceListings, looListings, variantsMeaning } from '../listings/comparison.js';
import { dataSection } from './data.js';
import { listingSection } from './layout.js';
import { facts, heading, note, paragraph, type Block } from './page.js';

export function summarizeComparison(result: CompareResult | EvidenceComparison): Block[] {
  const { choice, seed, seconds } = result;
  const isShortened = result.models.some(({ model }) => shortened(model) !== model);
  return [
    ...dataSection(result),
    heading('Which model to use'),
    paragraph(choice.verdict),
    note(
      sentences(
        variantsMeaning(result.models),
        isShortened && 'K counts cultures, and G known groups.',
      ),
    ),
    ...(result.method === 'smc'
      ? evidenceSections(result.models)
      : looListings(renamed(result.models)).flatMap((listing) => listingSection(listing))),
    facts(['Seed', seed], ['Time', `${fixed(seconds.total, 2)} s`]),
  ];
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

function renamed(models: readonly ComparedModel[]): ComparedModel[] {
  return models.map((each) => ({ ...each, model: shortened(each.model) }));
}

/** So that a narrow column still tells the fits apart. */
function shortened(model: string): string {
  return model.replace(/ with (\d+) cultures?/, ' K=$1').replace(/ with (\d+) groups/, ' G=$1');
}
