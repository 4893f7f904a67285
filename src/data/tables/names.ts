/** What names say, where the cells cannot. They are compared without case or punctuation. */

export type Part = 'respondent' | 'item' | 'response';

/** For each part of a response, the names that surely mean it, then those that may. */
const NAMES: Record<Part, readonly RegExp[]> = {
  respondent: [
    /^((respondent|worker|rater|annotator|judge|coder|informant|participant|labell?er|voter|reviewer|observer|contributor|assessor)(id|name|no|number)?|completedby)$/,
    /^((user|person|student|expert|examinee|model)(id|name|no|number)?|[pwu]id|prolificpid)$/,
    // In a study of raters, these are what is rated.
    /^((subject|case)(id|name|no|number)?|subj|responseid)$/,
    /^(id|name)$/,
  ],
  item: [
    /^((item|task|question)(id|name|no|number)?|hitid|unitid|qid)$/,
    /^((stimulus|statement|object|example|instance|image|doc|document|sample)(id|name)?|variable)$/,
  ],
  response: [
    // Mechanical Turk's and Toloka's.
    /^(answer|output):(?!.*(comment|feedback))/,
    /^(label|rating|answer|response|vote|judge?ment|annotation)$/,
    /^(value|choice|decision|score|resp|output|prediction|verdict|rank|ranking)$/,
  ],
};

const ANSWER_KEY =
  /^(the)?((answer|scoring|master)?keys?|(gold(en)?|true|correct|expected|reference|majority|consensus|human)(label|answer|vote|standard|response|key|output)s?|gold|correct|expected|reference|majority|consensus|target|(ground)?truth|gt|ytrue|solutions?)((form|version|v)[a-z\d]|\d)?$/;

/** A yes/no column with such a name is not an item, and nothing in its cells can show that. */
const BACKGROUND =
  /^(age|sex|gender|consent|completed?|comments?|notes?|feedback|score|total(score|points)?)$/;

/** These may be items, as in "Do you have a phone?", or what a survey tool noted. */
const BOOKKEEPING =
  /^(status|finished|progress|lastpage|(e?mail|ip)?address|email|phone(number)?|(first|last)name|timestamp|(start|end|submit)(date|time))$/;

/** A name is judged by its start, so that a long one costs no more. */
const LONGEST_NAME = 60;

function nameKey(name: string): string {
  return name
    .slice(0, LONGEST_NAME)
    .toLowerCase()
    .replace(/^answer\./, 'answer:')
    .replace(/^assignment:|[^:a-z0-9\u0080-\uffff]|:$/g, '');
}

/** How well a name fits a part: 0 is best, and `Infinity` not at all. */
export function rankOf(part: Part, name: string): number {
  const key = nameKey(name);
  const rank = NAMES[part].findIndex((pattern) => pattern.test(key));
  return rank < 0 ? Infinity : rank;
}

/** Those of the columns whose names fit the part best. */
export function columnsFor(
  part: Part,
  names: readonly string[],
  columns: readonly number[] = [...names.keys()],
): number[] {
  const ranks = columns.map((column) => rankOf(part, names[column]));
  const best = ranks.reduce((least, rank) => Math.min(least, rank), Infinity);
  return columns.filter((_, index) => ranks[index] === best && best < Infinity);
}

/** Unlike `subject` or `id`, which may name anything. */
export function namesRespondent(name: string): boolean {
  return rankOf('respondent', name) < 2;
}

export function isPlainId(name: string): boolean {
  return nameKey(name) === 'id';
}

/** Unlike "judge" or "worker", these are never the name of an item. */
export function isSurelyId(name: string): boolean {
  return /^(id|respondent|informant|participant)$|^(respondent|worker|rater|subject)id$/.test(
    nameKey(name),
  );
}

/** Such as `rater1`, `Coder B` or an address: one respondent, not a column of them. */
export function isOneRespondent(name: string): boolean {
  const key = nameKey(name);
  const stem = key.replace(/(\d{1,9}|[a-z])$/, '');
  return (stem !== key && rankOf('respondent', stem) === 0) || /^[^\s@]+@[^\s@.]+\./.test(name);
}

/** Such as `q1` or `item_12`. */
export function isNumberedItem(name: string): boolean {
  return /^(q|qid|i|item|question|task)\d/.test(nameKey(name));
}

export function isAnswerKey(name: string): boolean {
  return ANSWER_KEY.test(nameKey(name));
}

/** Among respondents, also a plain `label` or `answers`. */
export function namesAnswers(name: string): boolean {
  const key = nameKey(name);
  return ANSWER_KEY.test(key) || /^(label|answer)s?$/.test(key);
}

export function isCount(name: string): boolean {
  return (
    /^(n|f|counts?|freq|frequency|obs|observed|cases)$/.test(nameKey(name)) ||
    /^(n|num)_/i.test(name)
  );
}

export function isBackground(name: string): boolean {
  // REDCap ends each form with the second.
  return BACKGROUND.test(nameKey(name)) || name.endsWith('_complete');
}

export function isBookkeeping(name: string): boolean {
  return BOOKKEEPING.test(nameKey(name));
}

/** What R, pandas and spreadsheets write above a column of row names. */
export function isIndex(name: string): boolean {
  return /^(|Unnamed: 0|__index_level_0__|\.\.\.1|#)$/.test(name);
}
