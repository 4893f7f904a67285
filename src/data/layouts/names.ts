/** What the usual names of columns mean. Names are compared without case or punctuation. */

export type Role = 'respondent' | 'item' | 'response';

/** For each role, the names that surely mean it, then those that do if no other column does. */
const ROLES: Record<Role, readonly RegExp[]> = {
  respondent: [
    /^((respondent|worker|rater|annotator|judge|coder|informant|participant|label+er|voter|reviewer|observer|contributor|assessor)(id|name|no|number)?|responseid)$/,
    /^((subject|user|person|student|expert|examinee|case)(id|name|no|number)?|subj|[pwu]id|prolificpid)$/,
    /^(id|name)$/,
  ],
  item: [
    /^((item|task|question)(id|name|no|number)?|hitid|unitid|qid)$/,
    /^((stimulus|statement|object|example|instance|image|doc|document|sample)(id|name)?|variable)$/,
  ],
  response: [
    /^(label|rating|answer|response|vote|judge?ment|annotation)$/,
    /^(value|choice|decision|score|resp|output)$/,
  ],
};

/** Columns that survey tools add. */
const METADATA =
  /^(startdate|enddate|recordeddate|status|ipaddress|progress|duration(inseconds)?|finished|response(id|set|type)|recipient(lastname|firstname|email)|external(data)?reference|location(latitude|longitude|accuracy)|distributionchannel|userlanguage|q(recaptchascore|relevantid.*|ballotboxstuffing|duplicaterespondent)|collectorid|email(address)?|address|phone(number)?|latitude|longitude|firstname|lastname|customdata\d*|timestamp|starttime|completiontime|submitdate|lastpage|startlanguage|unnamed\d+)$/;

/** Columns that are seldom items, even when they hold only the two labels. */
const BACKGROUND = /^(age|sex|gender|consent|completed?|comments?|notes?|feedback|total)$/;

function nameKey(name: string): string {
  return name.toLowerCase().replace(/^assignment:|[^a-z0-9\u0080-\uffff]/g, '');
}

/** The columns whose names fit the role best. */
export function columnsFor(role: Role, names: readonly string[]): number[] {
  const matching = (test: (name: string) => boolean): number[] =>
    names.flatMap((name, column) => (test(name) ? [column] : []));
  if (role === 'response') {
    // Mechanical Turk's and Toloka's.
    const answers = matching((name) => /^(answer\.|output:)(?!.*(comment|feedback))/i.test(name));
    if (answers.length > 0) return answers;
  }
  for (const pattern of ROLES[role]) {
    const columns = matching((name) => pattern.test(nameKey(name)));
    if (columns.length > 0) return columns;
  }
  return [];
}

/** Unlike "judge" or "worker", these are never the name of an item. */
export function isSurelyId(name: string): boolean {
  return /^(id|respondent|informant|participant)$|^(respondent|worker|rater|subject)id$/.test(
    nameKey(name),
  );
}

/** Such as `rater1` or `Coder B`: the name of one respondent, not of a column of them. */
export function isOneRespondent(name: string): boolean {
  const [surely] = ROLES.respondent;
  const key = nameKey(name);
  const stem = key.replace(/(\d+|[a-z])$/, '');
  return stem !== key && surely.test(stem);
}

/** In a long file, these may number the rows rather than name the respondents. */
export function mayNumberRows(name: string): boolean {
  return /^(response)?id$/.test(nameKey(name));
}

export function isMetadata(name: string): boolean {
  return METADATA.test(nameKey(name));
}

export function isBackground(name: string): boolean {
  return BACKGROUND.test(nameKey(name));
}

/** What R, pandas and spreadsheets write above a column of row names. */
export function isIndex(name: string): boolean {
  return /^(|Unnamed: 0|\.\.\.1|#)$/.test(name);
}
