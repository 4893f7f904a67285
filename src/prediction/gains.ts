/** What one more response is expected to gain: the fall in the Brier score of its item's answer. */
import { forEachInLine, offers } from '../data/responses.js';
import { given } from '../model/algebra.js';
import type { Discrete } from '../model/graph.js';
import type { Point } from '../model/point.js';
import type { Model } from '../models/model.js';

export interface Key {
  readonly variable: Discrete;
  /** `[item][label]`: what is believed now. */
  readonly probabilities: readonly (readonly number[])[];
}

export interface Purchase {
  readonly item: number;
  readonly gain: number;
  /** Of those who have not answered it, the most useful first. */
  readonly respondents: readonly number[];
}

/** The `count` items that gain most, each from its best respondent. If all have answered, from a typical one. */
export function rankPurchases(
  { data, posterior }: Model,
  point: Point,
  keys: readonly Key[],
  { count, panel }: { readonly count: number; readonly panel: readonly number[] },
): Purchase[] {
  const channels = keys.map(({ variable }) =>
    posterior.graph.response.map((chance) =>
      data.labels.map((_, label) => point.reader(given(variable.field, label)(chance))),
    ),
  );
  const gainOf = (respondent: number, item: number): number => {
    let gain = 0;
    keys.forEach(({ probabilities }, key) => {
      const belief = probabilities[item];
      channels[key].forEach((byTruth, response) => {
        if (response < belief.length && !offers(data, item, response)) return;
        const joint = belief.map(
          (chance, label) => chance && chance * byTruth[label](respondent, item),
        );
        const total = joint.reduce((sum, each) => sum + each);
        if (total === 0) return;
        for (const [label, each] of joint.entries())
          gain += (total * (each / total - belief[label]) ** 2) / 2;
      });
    });
    return gain;
  };
  const purchaseOf = (item: number): Purchase => {
    const answered = new Set<number>();
    forEachInLine(data.byItem, item, (respondent) => answered.add(respondent));
    const open = panel.filter((respondent) => !answered.has(respondent));
    const ranked = (open.length > 0 ? open : panel)
      .map((respondent) => ({ respondent, gain: gainOf(respondent, item) }))
      .sort((a, b) => b.gain - a.gain);
    if (open.length > 0)
      return {
        item,
        gain: ranked[0].gain,
        respondents: ranked.map(({ respondent }) => respondent),
      };
    return {
      item,
      gain: ranked.reduce((sum, { gain }) => sum + gain, 0) / panel.length,
      respondents: [],
    };
  };

  // No response gains more than the score that is left, so most items need no look.
  const scores = data.items.map((_, item) =>
    keys
      .flatMap(({ probabilities }) => probabilities[item])
      .reduce((sum, chance) => sum + (chance * (1 - chance)) / 2, 0),
  );
  const best: Purchase[] = [];
  for (const item of [...scores.keys()].sort((a, b) => scores[b] - scores[a])) {
    if (scores[item] <= (best.at(count - 1)?.gain ?? 0)) break;
    const purchase = purchaseOf(item);
    best.splice(best.findLastIndex(({ gain }) => gain >= purchase.gain) + 1, 0, purchase);
    best.splice(count);
  }
  return best;
}
