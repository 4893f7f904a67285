/** One file for each respondent, or for each item: the same column of responses in all of them. */
import { flagForWide } from '../options.js';
import { isAnswerKey, isPlainId, namesRespondent, rankOf } from '../tables/names.js';
import { repeats } from './dependence.js';
import { type Evidence, type Reading, Roles } from './reading.js';

/** Files with more columns of labels than this are wide. */
const MOST_CATEGORICAL = 5;
const MOST_COLUMNS = 50;

/** A column that every file has, wherever it stands in each. */
interface Shared {
  readonly name: string;
  readonly places: readonly (Evidence & { readonly column: number })[];
}

/** @returns A reading for each file; or `null`, if each stands on its own. */
export function readByFile(files: readonly Evidence[]): Reading[] | null {
  const [{ options }] = files;
  const isTold = options.columns !== undefined || flagForWide(options) !== null;
  if (files.length < 2 || isTold || files.some(({ table }) => table.names.length > MOST_COLUMNS))
    return null;

  const shared = sharedColumns(files);
  const few = shared.filter(({ places }) =>
    places.some(({ census, column }) => census.isCategorical(column)),
  );
  const hasOwnIds = few.some(
    ({ name }) => namesRespondent(name) || rankOf('item', name) < Infinity,
  );
  const hasOwnItems = files.some(
    ({ table, census }) =>
      [...table.names.keys()].filter((c) => census.isYesNo(c)).length > few.length,
  );
  const id = hasOwnIds || hasOwnItems || few.length > MOST_CATEGORICAL ? undefined : findId(shared);
  if (id === undefined) return null;

  // A column that is the same in every file describes the items, as the true answers do.
  const labels = few.filter((column) => column !== id && !isAnswerKey(column.name));
  const differing = labels.filter((column) => differs(id, column));
  const candidates = differing.length > 0 ? differing : labels;
  const named = candidates.filter(({ name }) => rankOf('response', name) < Infinity);
  const responses = named.length > 0 && candidates.length <= 2 ? named : candidates;
  const idRole = namesRespondent(id.name) ? 'respondent' : 'item';
  // Batches of one poll have other respondents in each file.
  const isPoll = !overlaps(id) && (idRole === 'respondent' || named.length === 0);
  if (responses.length !== 1 || isPoll) return null;

  const why = `the files have the same one column of responses, so each is one ${idRole === 'item' ? 'respondent' : 'item'}`;
  return files.map(({ table }, file) => {
    const at = ({ places }: Shared): number => places[file].column;
    const roles = new Roles(table.names.length);
    roles.claim([at(id)], idRole, 'it names each row of each file');
    roles.claim(responses.map(at), 'response', 'it holds the labels of each file');
    roles.claim(
      labels.filter((column) => !differing.includes(column)).map(at),
      'answer',
      'it is the same in every file',
    );
    return { layout: 'long', why, roles };
  });
}

function sharedColumns(files: readonly Evidence[]): Shared[] {
  const titles = files.map(({ table }) => table.names.map((_, column) => table.title(column)));
  return titles[0]
    .map((name) => ({
      name,
      places: files.map((file, at) => ({ ...file, column: titles[at].indexOf(name) })),
    }))
    .filter(({ places }) => places.every(({ column }) => column >= 0));
}

/** By its name or its place, unless it only numbers rows that each file has in another order. */
function findId(shared: readonly Shared[]): Shared | undefined {
  const unique = shared.filter(({ places }) =>
    places.every(({ table, census, column }) => !repeats(table, column) && !census.isYesNo(column)),
  );
  const id =
    unique.find(({ name }) => rankOf('item', name) < Infinity) ??
    unique.find(({ name }) => isPlainId(name) || namesRespondent(name)) ??
    unique.at(0);
  if (!id || new Set(id.places.map(({ table, column }) => table.distinct(column).join())).size > 1)
    return id;
  const isText = ({ places: [{ census, column }] }: Shared): boolean =>
    /\p{L}/u.test(census.values(column).join()) && !census.isTime(column);
  return unique.find((other) => isText(other) && overlaps(other) && differs(id, other)) ?? id;
}

function overlaps({ places }: Shared): boolean {
  const codes = places.flatMap(({ table, column }) => table.distinct(column));
  return new Set(codes).size < 0.9 * codes.length;
}

/** Whether two files ever give one id different values in the column. */
function differs(id: Shared, { places }: Shared): boolean {
  const seen = new Map<number, string>();
  return places.some(({ table: { sheet, rows }, census, column }, file) =>
    rows.some((row) => {
      const [code, key] = [sheet.code(row, id.places[file].column), census.key(row, column)];
      if (key !== null && !seen.has(code)) seen.set(code, key);
      return key !== null && seen.get(code) !== key;
    }),
  );
}

/** Each file's name without its ending; or, where those are alike, its folder's; or its path. */
export function fileIds(paths: readonly string[]): readonly string[] {
  const parts = paths.map((path) => path.replace(/(\.\w{1,7})?(\.gz)?$/, '').split(/[/\\]/));
  const candidates = [-1, -2].map((at) => parts.map((part) => part.at(at) ?? ''));
  return candidates.find((ids) => !ids.includes('') && new Set(ids).size === ids.length) ?? paths;
}
