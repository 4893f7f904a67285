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

/** As CSV, with a row for each respondent. */
export function wideText(data: Responses): string {
  const { respondent, item, label } = listResponses(data);
  const rows = data.respondents.map((id) => [id]);
  label.forEach((response, at) => (rows[respondent[at]][1 + item[at]] = String(response)));
  return [['id', ...data.items], ...rows].join('\n');
}
