/** What is asked of whom, and which of the cells a simulation fills. */
import type { Random } from '../math/random.js';
import { takeTurns } from '../platform/threads.js';
import { createResponses, type ResponseList, type Responses } from './responses.js';

/** All of the responses but who said what. */
export type Questionnaire = Pick<
  Responses,
  | 'respondents'
  | 'items'
  | 'labels'
  | 'multipleChoice'
  | 'dontKnow'
  | 'choices'
  | 'groups'
  | 'covariates'
  | 'ordinal'
  | 'ranked'
>;

const BATCH_RESPONSES = 1 << 14;

function respondentId(respondent: number): string {
  return `respondent${respondent + 1}`;
}

export function itemId(item: number): string {
  return `item${item + 1}`;
}

/** The same ids as a questionnaire's. Millions take seconds, so it heeds a signal as it goes. */
export async function numberedIds(
  size: Record<'respondents' | 'items', number>,
  signal?: AbortSignal,
): Promise<Record<keyof typeof size, string[]>> {
  const idsOf = async (length: number, idOf: (unit: number) => string): Promise<string[]> => {
    const ids: string[] = [];
    while (ids.length < length)
      if (ids.push(idOf(ids.length)) % BATCH_RESPONSES === 0) await takeTurns(signal);
    return ids;
  };
  return {
    respondents: await idsOf(size.respondents, respondentId),
    items: await idsOf(size.items, itemId),
  };
}

/** @param labels 0 for numbers. Two are No and Yes. */
export function numberedQuestionnaire(
  respondents: number,
  items: number,
  labels = 2,
): Questionnaire {
  return {
    respondents: Array.from({ length: respondents }, (_, respondent) => respondentId(respondent)),
    items: Array.from({ length: items }, (_, item) => itemId(item)),
    labels: Array.from({ length: labels }, (_, label) => String(label)),
    ...(labels > 2 && { multipleChoice: true }),
  };
}

/** A model can be stated on these, before there are responses. */
export function unanswered(questionnaire: Questionnaire): Responses {
  return { ...questionnaire, ...createResponses(questionnaire, emptyList(0)) };
}

/** How many respondents and items there are, and how to draw a response. */
export interface Design {
  readonly respondents: number;
  readonly items: number;
  /** Whether `respond` gives the number itself, and not a label's index. */
  readonly areNumbers?: boolean;
  respond(respondent: number, item: number, random: Random): number;
}

/**
 * Observes each cell with probability `density`, at a cost that grows with the observed ones.
 * They come by respondent and then by item, a batch at a time, and no batch is empty.
 */
export function* drawBatches(
  design: Design,
  density: number,
  random: Random,
): Generator<ResponseList> {
  const { items } = design;
  const cells = design.respondents * items;
  const gap = (): number =>
    density < 1 ? Math.floor(Math.log(random()) / Math.log1p(-density)) : 0;

  for (let cell = gap(); cell < cells;) {
    const batch = emptyList(BATCH_RESPONSES, design.areNumbers);
    let count = 0;
    for (; cell < cells && count < BATCH_RESPONSES; cell += 1 + gap()) {
      const respondent = Math.floor(cell / items);
      const item = cell - respondent * items;
      batch.respondent[count] = respondent;
      batch.item[count] = item;
      batch.label[count++] = design.respond(respondent, item, random);
    }
    yield {
      respondent: batch.respondent.subarray(0, count),
      item: batch.item.subarray(0, count),
      label: batch.label.subarray(0, count),
    };
  }
}

/** The responses of `drawBatches`, all in memory. */
export function drawList(design: Design, density: number, random: Random): ResponseList {
  const batches = [...drawBatches(design, density, random)];
  const list = emptyList(
    batches.reduce((count, { label }) => count + label.length, 0),
    design.areNumbers,
  );
  for (const [index, batch] of batches.entries())
    for (const column of ['respondent', 'item', 'label'] as const)
      list[column].set(batch[column], index * BATCH_RESPONSES);
  return list;
}

function emptyList(
  length: number,
  areNumbers = false,
): Record<keyof ResponseList, Uint32Array | Uint8Array | Float64Array> {
  return {
    respondent: new Uint32Array(length),
    item: new Uint32Array(length),
    label: areNumbers ? new Float64Array(length) : new Uint8Array(length),
  };
}
