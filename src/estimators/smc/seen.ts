/** The responses that a filter has taken in so far. */
import { forEachInLine, groupLines, type Lines } from '../../data/responses.js';
import type { Random } from '../../math/random.js';
import type { ResponseLines } from '../particles/kernel.js';

/** Some of one respondent's responses. */
export interface Row {
  readonly items: readonly number[];
  readonly labels: readonly number[];
}

const LABELS = 2;

export function rowOf(byRespondent: Lines, respondent: number): Row {
  const row = { items: [] as number[], labels: [] as number[] };
  forEachInLine(byRespondent, respondent, (item, label) => {
    row.items.push(item);
    row.labels.push(label);
  });
  return row;
}

/**
 * Makes each part of a row like the rest, whatever order it came in. Repeats of an item come in
 * later rounds.
 */
export function inRandomOrder({ items, labels }: Row, random: Random): Row {
  const sorted = items
    .map((item, index) => ({ item, label: labels[index], rank: 0 }))
    .sort((first, second) => first.item - second.item || first.label - second.label);
  let round = 0;
  sorted.forEach((response, index) => {
    round = index > 0 && sorted[index - 1].item === response.item ? round + 1 : 0;
    response.rank = round + random();
  });
  sorted.sort((first, second) => first.rank - second.rank);
  return { items: sorted.map(({ item }) => item), labels: sorted.map(({ label }) => label) };
}

export class Seen {
  respondents = 0;
  private readonly respondent: number[] = [];
  private readonly item: number[] = [];
  private readonly label: number[] = [];

  constructor(private readonly items: number) {}

  /** @param isNew Whether the row is a new respondent's, or more of the last one's. */
  add({ items, labels }: Row, isNew: boolean): void {
    if (isNew) this.respondents++;
    items.forEach((item, index) => {
      this.respondent.push(this.respondents - 1);
      this.item.push(item);
      this.label.push(labels[index]);
    });
  }

  lines(): ResponseLines {
    return {
      count: this.label.length,
      byRespondent: this.group(this.respondents, this.respondent, this.item),
      byItem: this.group(this.items, this.item, this.respondent),
    };
  }

  /** The memory is not shared, as it is soon dropped. */
  private group(count: number, line: readonly number[], other: readonly number[]): Lines {
    const { label } = this;
    return groupLines(
      count,
      LABELS,
      label.length,
      (visit) => {
        for (let index = 0; index < label.length; index++)
          visit(line[index], other[index], label[index]);
      },
      (length) => new Uint32Array(length),
    );
  }
}
