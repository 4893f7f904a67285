/** Responses from classes of respondents, drawn without the statements. */
import { drawList, numberedQuestionnaire } from '../../src/data/questionnaire.js';
import { createResponses, forEachInLine, type Responses } from '../../src/data/responses.js';
import { drawCategory, drawDirichlet, randomStream } from '../../src/math/random.js';

export interface ClassDesign extends Record<'respondents' | 'items' | 'classes', number> {
  readonly labels?: number;
  /** Each class's, for grades of membership. Without it, everyone is in one class. */
  readonly concentration?: number;
  /** The shape of each label in a profile's Dirichlet. The smaller, the more the classes differ. */
  readonly likeness?: number;
  readonly density?: number;
  readonly seed: string;
}

/** Each class is a fifth smaller than the last. */
export function drawClasses(design: ClassDesign): { data: Responses; profiles: number[][][] } {
  const { respondents, items, classes, labels = 2, concentration, likeness = 1 } = design;
  const random = randomStream(design.seed, 'classes');
  const questionnaire = numberedQuestionnaire(respondents, items, labels);
  const sizes = Array.from({ length: classes }, (_, each) => 0.8 ** each);
  const shapes = new Array<number>(labels).fill(likeness);
  const profiles = sizes.map(() => questionnaire.items.map(() => drawDirichlet(random, shapes)));
  const memberships = questionnaire.respondents.map(() => {
    if (concentration)
      return drawDirichlet(
        random,
        sizes.map((size) => size * concentration),
      );
    const own = drawCategory(random, sizes);
    return sizes.map((_, each) => Number(each === own));
  });
  const respond = (respondent: number, item: number): number =>
    drawCategory(random, profiles[drawCategory(random, memberships[respondent])][item]);
  const list = drawList({ respondents, items, respond }, design.density ?? 1, random);
  return { data: { ...createResponses(questionnaire, list), multipleChoice: true }, profiles };
}

export function wideText({ respondents, items, labels, byRespondent }: Responses): string {
  const rows = respondents.map((id, respondent) => {
    const cells = items.map(() => '');
    forEachInLine(byRespondent, respondent, (item, label) => (cells[item] = labels[label]));
    return `${id},${cells.join()}\n`;
  });
  return `id,${items.join()}\n${rows.join('')}`;
}
