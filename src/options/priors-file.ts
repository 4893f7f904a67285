/** Reads and checks what `--priors` gives. Its ids are resolved later. */
import { readJsonDocument } from '../data/formats/json-document.js';
import { quote } from '../data/phrases.js';
import { InputError } from '../platform/errors.js';
import { displayName } from '../platform/files.js';
import { isRecord, refuseDeepNesting, type Rule, type Rules } from '../platform/option-rules.js';
import type { Priors } from './constraints.js';
import { BETA_SHAPES, PROBABILITY } from './model.js';

const PRIOR_OR_VALUE: Rule = [
  (value) => BETA_SHAPES[0](value) || PROBABILITY[0](value),
  `a Beta prior, as a list of ${BETA_SHAPES[1]}, or a value to fix it at, as ${PROBABILITY[1]}`,
];

const SECTIONS: Rules<Priors> = {
  ability: PRIOR_OR_VALUE,
  bias: PRIOR_OR_VALUE,
  difficulty: PRIOR_OR_VALUE,
  key: [PROBABILITY[0], `the probability of Yes, as ${PROBABILITY[1]} (certainty is for --known)`],
};

const EXAMPLE = '{"ability": {"ann": [8, 2], "bob": 0.6}, "key": {"item1": 0.9}}';

/** @returns The priors, and what messages should call their source. */
export async function loadPriors(
  source: string | Priors,
  signal?: AbortSignal,
): Promise<{ name: string; priors: Priors }> {
  const name = typeof source === 'string' ? displayName(source) : '--priors';
  const priors =
    typeof source === 'string' ? await readJsonDocument(source, EXAMPLE, signal) : source;
  refuseDeepNesting(priors, name);
  checkPriors(priors, name);
  return { name, priors };
}

function checkPriors(priors: unknown, name: string): asserts priors is Priors {
  if (!isRecord(priors)) throw new InputError(`${name} must hold an object, like ${EXAMPLE}.`);
  for (const [section, entries] of Object.entries(priors)) {
    if (!Object.hasOwn(SECTIONS, section)) {
      throw new InputError(
        `${name} has a section ${quote(section)}. The sections are: ${Object.keys(SECTIONS).join(', ')}.`,
      );
    }
    if (entries === undefined) continue;
    if (!isRecord(entries))
      throw new InputError(`${name}: "${section}" must be an object of ids, like ${EXAMPLE}.`);
    const [test, expected] = SECTIONS[section as keyof Priors];
    for (const [id, value] of Object.entries(entries)) {
      if (!test(value)) {
        throw new InputError(
          `${name}: the ${section} of ${quote(id)} is ${JSON.stringify(value)}. It must be ${expected}.`,
        );
      }
    }
  }
}
