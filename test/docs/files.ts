/** Small stand-ins for the files that the manual's commands name as the reader's own. */
import { randomStream } from '../../src/math/random.js';

const random = randomStream('manual', 'responses');
const range = (length) => Array.from({ length }, (_, index) => index + 1);
const [PEOPLE, ITEMS] = [range(8), range(12)];

const keyOf = (item, labels) => labels[item % 2];
const respond = (item, labels) =>
  random() < 0.7 ? keyOf(item, labels) : labels[Math.floor(random() * labels.length)];
const table = (rows, separator = ',') => rows.map((row) => `${row.join(separator)}\n`).join('');

/** @param more Further columns, each a function of the respondent. */
function wide(labels, { more = {}, item = 'q', person = 'p' } = {}) {
  return table([
    ['id', ...Object.keys(more), ...ITEMS.map((number) => item + number)],
    ...PEOPLE.map((who) => [
      person + who,
      ...Object.values(more).map((of) => of(who)),
      ...ITEMS.map((number) => respond(number, labels)),
    ]),
  ]);
}

function long(header, rowOf, separator = ',') {
  const rows = PEOPLE.flatMap((who) =>
    ITEMS.map((item) => rowOf(who, item, respond(item, [0, 1]))),
  );
  return table([header, ...rows], separator);
}

const batch = (prefix) =>
  long(['worker', 'task', 'label', 'AssignmentStatus'], (who, item, label) => [
    prefix + who,
    `q${item}`,
    label,
    'Approved',
  ]);

export const FILES = {
  'people.csv': wide([0, 1], {
    more: {
      age: (who) => 20 + 5 * who,
      sex: (who) => 'FM'[who % 2],
      village: (who) => 'ABC'[who % 3],
    },
  }),
  'answers.csv': wide([0, 1]),
  'monday.csv': wide([0, 1]),
  'tuesday.csv': wide([0, 1], { person: 't' }),
  'survey.csv': wide(['No', 'Yes', 'Not sure']),
  'villages.csv': wide([0, 1], { more: { village: (who) => (who % 2 ? 'north' : 'south') } }),
  'export.csv': wide([0, 1], { more: { Finished: () => 'True' }, item: 'Q3_' }),
  'checkboxes.csv': wide(['', 'x']),
  'quiz.csv': wide(['a', 'b', 'c']),
  'choices.csv': table([
    ['item', 'label'],
    ...ITEMS.flatMap((item) => ['a', 'b', 'c'].map((label) => [`q${item}`, label])),
  ]),
  'labels.csv': long(['worker', 'task', 'label'], (who, item, label) => [
    `w${who}`,
    `q${item}`,
    label,
  ]),
  'truth.csv': table([['item', 'answer'], ...ITEMS.map((item) => [`q${item}`, item % 2])]),
  'batch1.csv': batch('w'),
  'batch2.csv': batch('v'),
  'pairs.tsv': long(
    ['assessor', 'topic', 'document', 'relevant'],
    (who, item, label) => [`w${who}`, item % 3, `d${item}`, label],
    '\t',
  ),
};
