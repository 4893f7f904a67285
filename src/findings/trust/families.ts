/** The doubt that is left when one of two groups is a family, and the responses cannot say which. */
import { asGiven } from '../../data/families.js';
import type { ModelFit } from '../fit.js';
import { idsNamed } from '../wording/families.js';
import { sentences } from '../wording/phrases.js';
import type { Doubt, Remedy } from './doubt.js';
import { rivalCamps } from './key.js';
import { modelOf, moreCultures } from './remedies.js';

/** Two groups of this size are more often cultures than copies of one source. */
const CULTURE_SIZE = 8;

export function doubtFamilies(fit: ModelFit): Doubt[] {
  const { data, result } = fit;
  const undecided = data.families?.undecided;
  if (!undecided) return [];
  const { respondents } = asGiven(data);
  const groups = undecided.groups.map((group) => group.map((member) => respondents[member]));
  const [first, second] = groups.map((group) => idsNamed(group, 'respondent'));
  const items = undecided.items.map((item) => data.items[item]);

  const byFamily: Remedy = {
    advice: sentences(
      'If you know which group has a common source, name it with --family: the command shows how, for one of them.',
      items.length > 0 &&
        `If not, give --known the answers to a few items on which they differ, such as ${idsNamed(items, 'item')}.`,
    ),
    options: (asked) => {
      const others = result.families
        .map(({ members }) => members)
        .filter(([member]) => !groups[0].includes(member));
      return { ...modelOf(asked), family: [...others, groups[0]] };
    },
  };
  if (groups.every(({ length }) => length >= CULTURE_SIZE) && moreCultures(fit))
    return [rivalCamps(fit, first, second)];
  return [
    {
      code: 'undecided-family',
      about: 'data',
      isDecisive: true,
      message:
        `One of two groups shares its errors, and the responses cannot tell which: ${first}; or ${second}. ` +
        'Until that is settled, the answers may follow the wrong one.',
      remedy: byFamily,
    },
  ];
}
