/** The responses as a heat map, ordered by ability and difficulty. */
import { asGiven } from '../../data/families.js';
import { figure, type Block } from '../document.js';
import { heatMap, type Arrangement } from '../panels/heat-map.js';
import { certainty } from '../../findings/answer-key.js';
import type { Fit } from '../../findings/fit.js';
import { cultureName, sentences } from '../../findings/wording/phrases.js';
import { sortedBy } from '../../math/sorted-by.js';

export function responseBlocks({ result, data: fitted }: Fit): Block[] {
  const data = asGiven(fitted);
  const { respondents, cultures } = result;
  const ablestFirst = sortedBy([...respondents.keys()], (at) => -respondents[at].ability.mean);
  const hasDifficulty = result.items[0].difficulty !== null;
  const arrangements = (cultures ?? [result]).map(({ items }, culture): Arrangement => {
    const hardness = items.map((item) => item.difficulty?.mean ?? -certainty(item));
    return {
      title: cultures ? cultureName(result, culture) : undefined,
      respondents: ablestFirst.filter((index) => (respondents[index].culture ?? 1) === culture + 1),
      items: [...items.keys()].sort((a, b) => hardness[a] - hardness[b]),
      key: items.map(({ answer }) => data.labels.indexOf(answer)),
      axes: {
        x: hasDifficulty ? 'Items, from easy to hard' : 'Items, from sure to doubtful',
        y: 'Respondents, with the ablest on top',
      },
    };
  });
  const occupied = arrangements.filter((arrangement) => arrangement.respondents.length > 0);
  const { isInBlocks, ...chart } = heatMap(data, occupied);
  const guide = sentences(
    isInBlocks ? 'Each block pools neighbouring respondents and items.' : 'The ablest are on top.',
    'If the model holds, responses against the key gather towards the bottom right.',
    data.count < respondents.length * data.items.length && 'A blank is no response.',
  );
  return [figure('Who departs from the key, and where', guide, { ...chart, columns: 1 })];
}
