/** One file for each respondent, or for each item: the same column of responses in all of them. */
import { flagForWide } from '../options.js';
import { columnsFor, isAnswerKey, isPlainId, namesRespondent } from '../tables/names.js';
import { repeats } from './dependence.js';
import { type Evidence, type Reading, Roles } from './reading.js';

/** @returns A reading for each file; or `null`, if each stands on its own. */
export function readByFile(files: readonly Evidence[]): Reading[] | null {
  const [{ table, options }] = files;
  const { names } = table;
  const areAlike = files.every((file) => file.table.names.join('\n') === names.join('\n'));
  if (files.length < 2 || !areAlike || options.columns || flagForWide(options)) return null;

  const all = [...names.keys()];
  const unique = all.filter((c) =>
    files.every((file) => !repeats(file.table, c) && !file.census.isYesNo(c)),
  );
  // A column that is the same in every file describes the items: their wording, or the true answers.
  const id = [
    ...columnsFor('item', names, unique),
    ...unique.filter((c) => isPlainId(names[c]) || namesRespondent(names[c])),
    ...unique,
  ].at(0);
  const few = all.filter(
    (column) =>
      column !== id &&
      !isAnswerKey(names[column]) &&
      files.some(({ census }) => census.isCategorical(column)),
  );
  const isSomeoneElse = few.some(
    (c) => namesRespondent(names[c]) || columnsFor('item', names, [c]).length > 0,
  );
  const varied = few.filter(
    (column) => new Set(files.flatMap(({ census }) => census.values(column))).size > 1,
  );
  const named = columnsFor('response', names, varied);
  const responses = named.length > 0 && varied.length <= 2 ? named : varied;
  if (id === undefined || isSomeoneElse || responses.length !== 1) return null;

  const idRole = namesRespondent(names[id]) ? 'respondent' : 'item';
  const ids = files.flatMap((file) => file.table.distinct(id));
  // Batches of one poll have other respondents in each file.
  if (new Set(ids).size === ids.length && (idRole === 'respondent' || named.length === 0))
    return null;
  const roles = new Roles(names.length);
  roles.claim([id], idRole, 'it names each row of each file');
  roles.claim(responses, 'response', 'it is the one column of labels');
  const why = `the files have the same one column of responses, so each is one ${idRole === 'item' ? 'respondent' : 'item'}`;
  return files.map(() => ({ layout: 'long', why, roles }));
}

/** Each file's name without its ending; or, where those are alike, its folder's; or its path. */
export function fileIds(paths: readonly string[]): readonly string[] {
  const parts = paths.map((path) => path.replace(/(\.\w{1,7})?(\.gz)?$/, '').split(/[/\\]/));
  const candidates = [-1, -2].map((at) => parts.map((part) => part.at(at) ?? ''));
  return candidates.find((ids) => !ids.includes('') && new Set(ids).size === ids.length) ?? paths;
}
