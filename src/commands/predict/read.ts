/** Reads further responses, with the meanings that a saved run gave its own. */
import { asGiven } from '../../data/families.js';
import { Newcomers, type SideName } from '../../data/newcomers.js';
import { READ_RULES, type ReadOptions } from '../../data/options.js';
import { counted, quoteSome } from '../../data/phrases.js';
import { hasNumbers, NO, type Responses } from '../../data/responses.js';
import { valueKey } from '../../data/values.js';
import type { ModelFit } from '../../findings/fit.js';
import { isFiles, loadResponses, type ResponseSource } from '../../options/load.js';
import { pick } from '../../options/rules.js';
import { InputError, type Warning } from '../../platform/errors.js';
import { isObject } from '../../platform/option-rules.js';

/** Of the run's own options. The rest say where things stand in a file, and this is another. */
const MEANINGS = { yes: true, missing: true, blankIs: true, duplicates: true, include: true };

/** Few items, or few respondents, are all that a prediction needs. */
const OF_THIN_DATA = /^(one-|unanimous|yes-assumed)/;

export async function readNewcomers(
  source: ResponseSource,
  options: ReadOptions & { readonly new?: SideName },
  { data, settings }: ModelFit,
): Promise<{ newcomers: Newcomers; further: Responses; warnings: Warning[] }> {
  const saved = asGiven(data);
  const asked = (
    isFiles(source) ? pick(settings.request?.options ?? {}, MEANINGS) : {}
  ) as ReadOptions;
  const given = pick(options, READ_RULES);
  const covariates = [...new Set(saved.covariates?.map(({ column }) => column))];
  const ofRun = { covariates, items: saved.items };
  const read = (layout: ReadOptions = {}): Promise<Responses> =>
    loadResponses(
      source,
      { ...meaningsOf(saved, asked, source), ...layout, ...given },
      { hasKey: false, areFurther: true, labels: saved.choices && saved.labels, ofRun },
    );
  // A few rows may be too few to show their layout. If they have the run's columns, that settles it.
  const canRetry = ![source].flat().includes('-');
  const columns = isFiles(source) && canRetry && !given.layout ? columnsOf(saved) : null;
  const further = await (columns
    ? read({ columns }).catch((error: unknown) => {
        if (error instanceof InputError) return read();
        throw error;
      })
    : read());
  refuseOtherChoices(saved, further);

  const match = (allNew?: SideName): Newcomers =>
    new Newcomers(saved, further, allNew, asked.yes ? NO : undefined, { ...asked, ...given });
  let newcomers = match(options.new);
  // Rows that are only numbered have no ids to share with the run.
  const areNumbered = further.source?.files.every(
    ({ layout, columns }) => layout === 'wide' && columns.respondent === null,
  );
  if (
    !options.new &&
    newcomers.newUnits('items').length === 0 &&
    (areNumbered ?? Array.isArray(source))
  )
    newcomers = match('respondents');

  if (newcomers.count(1) === 0) throw nothingToPredict(newcomers, saved, further);
  const warnings = further.warnings.filter(({ code }) => !OF_THIN_DATA.test(code));
  return { newcomers, further, warnings: [...warnings, ...unusedWarnings(newcomers)] };
}

/** They would all be marked wrong, in silence. */
function refuseOtherChoices({ marking: saved }: Responses, { marking }: Responses): void {
  if (!marking) return;
  const known = new Set(['', ...(saved ?? marking).labels].map(valueKey));
  const others = marking.labels.filter((label) => !known.has(valueKey(label)));
  if (saved && others.length > 0)
    throw new InputError(
      `The run's key marks the choices ${quoteSome(saved.labels)}, but these responses have ${quoteSome(others)}. ` +
        'Give the raw choices, spelled as those are, or leave a code out with --missing.',
    );
  if (!saved && marking.key.every((label) => label === marking.labels.length))
    throw new InputError(
      `None of the key's answers is among the responses, ${quoteSome(marking.labels)}. Spell them alike.`,
    );
}

/** Of a long file with a header. */
function columnsOf({ source }: Responses): string[] | null {
  const file = source?.files.at(0);
  if (file?.layout !== 'long' || file.header === 'none') return null;
  const { respondent, item, response } = file.columns;
  return respondent && item && response ? [respondent, item, response] : null;
}

/** Not every label need occur again, so each value is read as one, and then matched by its name. */
function meaningsOf(saved: Responses, asked: ReadOptions, source: ResponseSource): ReadOptions {
  const { items, marking } = saved;
  if (isObject(source) && 'byItem' in source && (source.marking ?? !marking)) return {};
  if (marking)
    return {
      ...asked,
      key: new Map(items.map((id, item) => [id, marking.labels[marking.key[item]]])),
    };
  if (saved.ranked) return { ...asked, ranked: true };
  const missing = isFiles(source) ? saved.source?.missingCodes : undefined;
  if (saved.ordinal) return { ...asked, yes: undefined, ordinal: saved.labels, missing };
  if (hasNumbers(saved)) return { ...asked, continuous: true };
  if (!saved.multipleChoice && saved.dontKnow === undefined) return asked;
  const include = isFiles(source) ? [...(asked.include ?? []), ...saved.labels] : undefined;
  return { ...asked, yes: undefined, blankIs: undefined, multipleChoice: true, include };
}

function nothingToPredict(newcomers: Newcomers, saved: Responses, further: Responses): InputError {
  if (newcomers.count(2) === 0)
    return new InputError(
      'Every respondent and item is in the run already, so nothing is new. If the ids only happen to be the same, add --new respondents or --new items.',
    );
  const ids = (data: Responses): string =>
    `respondents ${quoteSome(data.respondents)}, and items ${quoteSome(data.items)}`;
  return new InputError(
    `No new item has a response from the run's respondents, and no new respondent answered the run's items. The run has ${ids(saved)}; these responses have ${ids(further)}. ` +
      'Use the same ids, add --transpose if the two are swapped, or fit these responses on their own.',
  );
}

function unusedWarnings(newcomers: Newcomers): Warning[] {
  const kinds = [
    [
      'not-new',
      0,
      'whose respondent and item are both in the run. If ids only happen to be the same, add --new',
    ],
    [
      'both-new',
      2,
      'whose respondent and item are both new. To use them, fit all the responses together',
    ],
  ] as const;
  return kinds.flatMap(([code, newUnits, why]) => {
    const count = newcomers.count(newUnits);
    return count === 0 ? [] : { code, message: `Not used: ${counted(count, 'response')} ${why}.` };
  });
}
