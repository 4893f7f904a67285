/** The respondents of a live filter, checked as they come. */
import { counted, quote, quoteSome } from '../../data/phrases.js';
import { createResponses, NO, YES, type Responses } from '../../data/responses.js';
import type { Row } from '../../estimators/smc/seen.js';
import { InputError } from '../../platform/errors.js';
import { isRecord } from '../../platform/option-rules.js';

type Answer = string | number | boolean | null;

export type RespondentAnswers = ArrayLike<Answer> | Readonly<Record<string, Answer>>;

export class Roster {
  private readonly items: readonly string[];
  private readonly indexOfItem: Map<string, number>;
  private readonly rows = new Map<string, Row>();

  constructor(
    items: readonly string[] | number,
    private readonly labels: readonly string[],
  ) {
    this.items =
      typeof items === 'number'
        ? Array.from({ length: items }, (_, index) => String(index + 1))
        : [...items];
    this.indexOfItem = new Map(this.items.map((id, index) => [id, index]));
    const repeated = this.items.find((id, index) => this.indexOfItem.get(id) !== index);
    if (repeated !== undefined)
      throw new InputError(`items names ${quote(repeated)} twice. Give each item its own id.`);
    if (labels[NO] === labels[YES]) throw new InputError('labels must be two different texts.');
  }

  /** Changes nothing. */
  read(id: unknown, answers: unknown): { id: string; row: Row } {
    if (!(typeof id === 'string' && id !== '') && !Number.isFinite(id))
      throw new InputError("A respondent's id must be some text or a number.");
    const who = `Respondent ${quote(String(id))}`;
    const row = { items: [] as number[], labels: [] as number[] };
    for (const [item, answer] of this.byItem(who, answers)) {
      if (answer === null) continue;
      row.items.push(item);
      row.labels.push(this.labelOf(answer, `${who}, item ${quote(this.items[item])}`));
    }
    return { id: String(id), row };
  }

  add(id: string, row: Row): void {
    if (this.rows.has(id))
      throw new InputError(`Respondent ${quote(id)} is in the filter already. Use a new id.`);
    this.rows.set(id, row);
  }

  responses(): Responses {
    const rows = [...this.rows.values()];
    return createResponses(
      { respondents: [...this.rows.keys()], items: this.items, labels: this.labels },
      {
        respondent: rows.flatMap(({ items }, respondent) => items.map(() => respondent)),
        item: rows.flatMap(({ items }) => items),
        label: rows.flatMap(({ labels }) => labels),
      },
    );
  }

  private byItem(who: string, answers: unknown): [item: number, answer: unknown][] {
    if (Array.isArray(answers) || ArrayBuffer.isView(answers)) {
      const list = Array.from(answers as ArrayLike<unknown>);
      if (list.length === this.items.length) return [...list.entries()];
      throw new InputError(
        `${who} has ${counted(list.length, 'response')} for ${counted(this.items.length, 'item')}. Use null for a missing one.`,
      );
    }
    if (!isRecord(answers))
      throw new InputError(`${who} needs an array of responses, or a plain object by item.`);
    return Object.entries(answers).map(([id, answer]) => {
      const item = this.indexOfItem.get(id);
      if (item !== undefined) return [item, answer];
      throw new InputError(
        `${who} answers ${quote(id)}, and there is no such item. The items are ${quoteSome(this.items)}.`,
      );
    });
  }

  /** A label comes first, so that with the labels "1" and "2" a 1 is No. */
  private labelOf(answer: unknown, place: string): number {
    const isPlain = ['string', 'number', 'boolean'].includes(typeof answer);
    const label = isPlain ? this.labels.indexOf(String(answer)) : -1;
    if (label >= 0) return label;
    if (typeof answer === 'boolean') return answer ? YES : NO;
    const hasNumbers = this.labels.some((text) => Number.isFinite(Number(text)));
    if (!hasNumbers && (answer === NO || answer === YES)) return answer;
    throw new InputError(
      `${place}: ${isPlain ? quote(String(answer)) : `a value of type ${typeof answer}`} is not a response. ` +
        `Use ${this.labels.map(quote).join(', ')}, false or true, and null for a missing one.`,
    );
  }
}
