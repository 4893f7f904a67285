/** Cross-validation of rankings. A response is an item's turn among those that are left, and a tie shares its chance evenly. */
import { cellsByRespondent } from '../../data/responses.js';
import { log } from '../../model/expression.js';
import { Point } from '../../model/point.js';
import { logChancesOf, tiesOf } from '../../model/ranking.js';
import type { Model } from '../../models/model.js';
import { takeTurns } from '../../platform/threads.js';
import { createRows } from '../formulas/rows.js';
import type { CheckContext } from '../share-draws.js';
import { valuesInDraw, type PickedDraws } from '../subsample.js';
import { Predictor } from './predictor.js';
import { createPredictions, type Predictions } from './validator.js';

export async function predictRankings(
  model: Model,
  { blocks, picks }: PickedDraws,
  { signal, onProgress }: Omit<CheckContext, 'threads'>,
): Promise<Predictions> {
  const { data } = model;
  const { graph } = model.posterior;
  const readers = picks.map((pick) =>
    Point.at(graph, valuesInDraw(model, blocks, pick)).reader(log(graph.response[0])),
  );
  const [predictor, predictions] = [new Predictor(picks.length), createPredictions(data.count)];
  for (const [respondent, cells] of cellsByRespondent(data).entries()) {
    const ties = tiesOf(data.byRespondent, respondent);
    const items = ties.flat();
    const ratios = createRows(items.length, picks.length);
    readers.forEach((read, draw) => {
      logChancesOf(ties, (item) => read(respondent, item)).forEach(
        (each, place) => (ratios[place][draw] = Math.exp(-each)),
      );
    });
    items.forEach((item, place) => {
      const prediction = predictor.predict(ratios[place]);
      for (const name of Object.keys(predictions) as (keyof Predictions)[])
        predictions[name][cells.get(item) as number] = prediction[name];
    });
    onProgress?.((respondent + 1) / data.respondents.length);
    await takeTurns(signal);
  }
  return predictions;
}
