/** What survey and labelling tools document about their exports, and no cell shows. */
import type { Header } from './grid.js';

export interface Tool {
  readonly name: string;
  wrote(header: Header): boolean;
  /** The column of the respondents' ids, if it has no usual name. */
  readonly id?: RegExp;
  /** Whether the tool added the column. Only a survey tool says, and its rows are respondents. */
  added?(header: Header, column: number): boolean;
  /** Columns, and the values in them that mark a row as no response. */
  readonly marks?: readonly (readonly [column: RegExp, value: RegExp])[];
}

const QUALTRICS_COLUMN =
  /^((Start|End|Recorded)Date|Status|IPAddress|Progress|Duration.*|Finished|Response(Id|Set)|Recipient\w+|External\w*Reference|Location\w+|DistributionChannel|UserLanguage|Q_[a-z]\w+|SC\d+|.*_DO(_\d+)?|DO-.*)$/i;
/** Not a question's timing, display order or browser details, which add a word to its id. */
const QUALTRICS_QUESTION = /QID\d(?:[^A-Z]|TEXT)*$/;
const QUALTRICS_DETAIL = /(First Click|Last Click|Page Submit|Click Count)$|\bDisplay Order\b/;

const SURVEYMONKEY_COLUMN =
  /^((Respondent|Collector) ?ID|(Start|End) ?Date|(IP|Email) ?Address|(First|Last) ?Name|Custom ?Data.*|language)$/i;
const REDCAP_COLUMN =
  /^redcap_|_(complete|timestamp)$|^(Complete\?|Survey (Timestamp|Identifier))$/i;
const KOBO_COLUMN = /^_[_a-z]|^(start|end|today|deviceid|username|phonenumber|meta\/.*)$/i;
const ODK_COLUMN =
  /^(SubmissionDate|KEY|Submitter(ID|Name)|Attachments(Present|Expected)|Status|ReviewState|DeviceID|Edits|FormVersion|meta-.*)$/i;

const has =
  (...wanted: RegExp[]): Tool['wrote'] =>
  ({ names }) =>
    wanted.every((pattern) => names.some((name) => pattern.test(name)));
const named =
  (pattern: RegExp): Tool['added'] =>
  ({ names }, column) =>
    pattern.test(names[column]);

const TOOLS: readonly Tool[] = [
  {
    name: 'Qualtrics',
    id: /^ResponseId$/i,
    wrote: (header) =>
      header.kind === 'qualtrics' ||
      has(/^ResponseId$/i, /^(Finished|DistributionChannel)$/i)(header),
    added: ({ names, texts, importIds }, column) =>
      importIds?.some((id) => id.includes('QID'))
        ? !QUALTRICS_QUESTION.test(importIds[column])
        : QUALTRICS_COLUMN.test(names[column]) ||
          QUALTRICS_DETAIL.test(texts?.[column] ?? names[column]),
    // As a number, the status has a bit for a preview (1), a test (2) and spam (8).
    marks: [
      [/^Status$/i, /preview|test|spam|^([1289]|12|17|40)$/],
      [/^DistributionChannel$/i, /^(preview|test)$/],
    ],
  },
  {
    name: 'SurveyMonkey',
    wrote: has(/^Respondent ?ID$/i, /^Collector ?ID$/i),
    added: named(SURVEYMONKEY_COLUMN),
  },
  {
    name: 'REDCap',
    wrote: has(/^redcap_|^(record_id|Record ID)$/i, /_complete$|^Complete\?$/i),
    added: named(REDCAP_COLUMN),
  },
  {
    name: 'KoboToolbox',
    wrote: has(/^_uuid$/i, /^_submission_time$/i),
    added: named(KOBO_COLUMN),
    marks: [[/^_validation_status(\.uid)?$/i, /not.approved/]],
  },
  {
    name: 'ODK',
    wrote: has(/^SubmissionDate$/i, /^KEY$/i),
    id: /^KEY$/i,
    added: named(ODK_COLUMN),
    marks: [[/^ReviewState$/i, /^rejected$/]],
  },
  {
    name: 'Mechanical Turk',
    wrote: has(/^HITId$/i, /^WorkerId$/i),
    marks: [[/^AssignmentStatus$/i, /^rejected$/]],
  },
  {
    name: 'Toloka',
    wrote: has(/^ASSIGNMENT:worker_id$/i),
    marks: [[/^ASSIGNMENT:status$/i, /^rejected$/]],
  },
  { name: 'Label Studio', wrote: has(/^was_cancelled$/i), marks: [[/^was_cancelled$/i, /^true$/]] },
  {
    name: 'Argilla',
    wrote: has(/^user_id$/i, /^question_name$/i),
    marks: [[/^status$/i, /^(discarded|draft)$/]],
  },
];

export function findTool(header: Header): Tool | undefined {
  return TOOLS.find((tool) => tool.wrote(header));
}
