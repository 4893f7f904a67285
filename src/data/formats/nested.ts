/** Labelling tools write a record for each item, with its responses inside. This gives each a row. */
import { isRecord } from '../../platform/option-rules.js';
import { namesRespondent } from '../tables/names.js';

type Fields = Record<string, unknown>;

/** The column that tells apart several questions about one item. */
const QUESTION = 'question_name';

/** Label Studio keeps the work in `annotations`; in these it is unfinished, or no annotator's. */
const NOT_RESPONSES = new Set(['drafts', 'predictions', 'reviews', 'comments', 'comment_authors']);

export function holdsResponses(record: Fields): boolean {
  return 'id' in record && responsesIn(record).length > 0;
}

export function unnest(record: Fields): Fields[] {
  if (!Object.values(record).some((value) => typeof value === 'object')) return [record];
  const responses = responsesIn(record);
  if (responses.length === 0 && !isUnanswered(record)) return [record];
  const item = Object.fromEntries(
    Object.entries(record).filter(([, value]) => !Array.isArray(value)),
  );
  delete item.responses;
  if ('id' in record) item.item_id ??= record.id;
  // A response's own `id` only numbers it.
  return responses.map((response) => {
    const row = { ...item, ...response };
    delete row.id;
    return row;
  });
}

function isUnanswered({ annotations, responses }: Fields): boolean {
  return [annotations, responses].some(
    (value) =>
      typeof value === 'object' && value !== null && Object.values(value).flat().length === 0,
  );
}

function responsesIn(record: Fields): Fields[] {
  return Object.entries(record).flatMap(([key, value]) => {
    if (NOT_RESPONSES.has(key)) return [];
    // Argilla: a list for each question.
    if (key === 'responses' && isRecord(value))
      return Object.entries(value).flatMap(([question, list]) => entriesOf(list, question));
    // Argilla, flattened: parallel lists of values, users and statuses.
    const [users, statuses] = [record[`${key}.users`], record[`${key}.status`]];
    if (Array.isArray(value) && Array.isArray(users))
      return value.map((answer: unknown, index) => ({
        user_id: users[index] as unknown,
        [QUESTION]: key.replace(/\.responses$/, ''),
        value: answer,
        status: Array.isArray(statuses) ? (statuses[index] as unknown) : null,
      }));
    return entriesOf(value, key);
  });
}

/** The entries of a list that say who gave them, each split into its answers. */
function entriesOf(list: unknown, question: string): Fields[] {
  const entries = Array.isArray(list) ? list.filter(isRecord) : [];
  return entries.flatMap((entry) => {
    if (Array.isArray(entry.result)) return labelStudioAnswers(entry, entry.result);
    if (!Object.keys(entry).some(namesRespondent)) return [];
    const { values, ...rest } = entry;
    // Argilla 1: one entry holds all of a user's answers.
    const answers = isRecord(values) ? Object.entries(values) : [[question, {}] as const];
    return answers.map(([name, answer]) => ({ ...rest, [QUESTION]: name, ...(answer as Fields) }));
  });
}

/** Typed text is a remark on the answer. An annotation that was skipped may have no result. */
function labelStudioAnswers(annotation: Fields, results: unknown[]): Fields[] {
  const { completed_by: author, was_cancelled } = annotation;
  const annotator = isRecord(author) ? (author.id ?? author.email) : author;
  const answers = results.filter(isRecord).filter(({ type }) => type !== 'textarea');
  if (answers.length === 0 && was_cancelled === true) return [{ annotator, was_cancelled }];
  return answers.map(({ from_name, type, value }) => ({
    annotator,
    was_cancelled,
    [QUESTION]: from_name,
    // A region of an image or a text has a place as well as a label, and so is no one label.
    label: isRecord(value) && Object.keys(value).length === 1 ? value[String(type)] : [type, value],
  }));
}
