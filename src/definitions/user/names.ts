/** What a user's variables and axes may be called. Each name becomes a field, a column and a folder. */
import { quote } from '../../data/phrases.js';
import { UNIT_FIELDS } from '../../findings/measures.js';
import type { Graph } from '../../model/graph.js';
import { InputError } from '../../platform/errors.js';

const NAME = /^[a-z]\w{0,39}$/i;

const RESERVED = [
  ...UNIT_FIELDS,
  ...['deviance', 'logPosterior', 'lp', 'chain', 'superchain', 'draw', 'sweep', 'iteration'],
  ...['respondent', 'item', 'label', 'respondents', 'items', 'labels', 'cultures', 'probability'],
  ...Object.getOwnPropertyNames(Object.prototype),
].map(plain);

/** Files are named in snake case, and some disks ignore case. */
function plain(name: string): string {
  return name.replaceAll('_', '').toLowerCase();
}

export function requireName(name: unknown): void {
  if (typeof name !== 'string' || !NAME.test(name))
    throw new InputError(
      `${typeof name === 'string' ? quote(name) : `A ${typeof name}`} cannot be a name. Use a letter, and then up to 39 letters, digits or _.`,
    );
  if (RESERVED.includes(plain(name)))
    throw new InputError(`The name ${name} means something else in a result. Choose another.`);
}

export function requireDistinctNames({ kept, axes }: Graph): void {
  const ownAxes = Object.keys(axes).filter((axis) => axis !== 'labels');
  const seen = new Map<string, string>();
  for (const name of [...kept.reals, ...kept.categories].map(({ name }) => name).concat(ownAxes)) {
    // An axis that a vector was given takes the vector's name, and a few letters more.
    requireName(ownAxes.includes(name) ? name.slice(0, 40) : name);
    const twin = seen.get(plain(name));
    if (twin !== undefined)
      throw new InputError(`${twin} and ${name} would have one name in the files. Rename one.`);
    seen.set(plain(name), name);
  }
}
