import { forEachInLine, type Responses } from '../../src/data/responses.js';

/** Every response, as parallel lists of indices from 0. */
export function listResponses(data: Responses): Record<'respondent' | 'item' | 'label', number[]> {
  const list = { respondent: [] as number[], item: [] as number[], label: [] as number[] };
  for (let respondent = 0; respondent < data.respondents.length; respondent++) {
    forEachInLine(data.byRespondent, respondent, (item, label, number) => {
      list.respondent.push(respondent);
      list.item.push(item);
      list.label.push(number ?? label);
    });
  }
  return list;
}
