/** Says what sets the modes apart, in the user's own ids. */
import type { Assessment } from '../diagnostics/assess.js';
import { poolChains } from '../diagnostics/chain-moments.js';
import { likeliest } from '../math/vectors.js';
import { cultureCount, keyOf, variableNamed, type Model, type Variable } from '../models/model.js';
import type { Mode, ModeContrast } from './result.js';
import { keyProbabilities } from './answer-key.js';
import { figure } from './estimates.js';

/** Modes differ on an item if their probabilities of a label are this far apart. */
const ITEM_GAP = 0.5;

/** They differ on a respondent by this many standard deviations of a difference between draws. */
const ABILITY_GAP = 1;

/** Of items, and of respondents. Chains that had no time to settle on large data can each dispute them all. */
export const MOST_DISPUTED = 10_000;

interface ModeReader {
  /** In the layout of the model's probabilities. */
  probabilityAt(index: number): number;
  abilityOf(respondent: number): { mean: number; within: number };
}

export function describeModes(model: Model, { census, reals, events }: Assessment): Mode[] {
  const logPosterior = variableNamed(model.reals, 'logPosterior').offset;
  const ability = abilityIn(model)?.offset ?? NaN;
  const readers = census.modes.map((chains): ModeReader => ({
    probabilityAt: (event) => poolChains(events, event, chains).mean,
    abilityOf: (respondent) => poolChains(reals, ability + respondent, chains),
  }));
  // A few stray chains must not blur what the main modes disagree about.
  const contrasts = contrastModes(
    model,
    readers,
    census.mainModes > 1 ? census.mainModes : undefined,
  );
  return census.modes.map((chains, mode) => ({
    chains: chains.length,
    meanLogPosterior: figure(poolChains(reals, logPosterior, chains).mean),
    ...contrasts[mode],
  }));
}

function abilityIn({ reals, data }: Model): Variable | undefined {
  return reals.find(
    ({ name, over, size }) =>
      name === 'ability' && over === 'respondents' && size === data.respondents.length,
  );
}

/** @param compared How many of them, from the first, decide what is in dispute. */
export function contrastModes(
  model: Model,
  readers: readonly ModeReader[],
  compared = readers.length,
): ModeContrast[] {
  const { data } = model;
  const modes = readers.map((): ModeContrast => ({ camp: [], items: [], respondents: [] }));
  if (modes.length === 1) return modes;

  const cultures = keyOf(model) ? cultureCount(model) : 0;
  for (let culture = 0; culture < cultures; culture++) {
    data.items.forEach((id, item) => {
      if (modes[0].items.length >= MOST_DISPUTED) return;
      const keys = readers.map((own) =>
        keyProbabilities(data, (at) => own.probabilityAt(at), culture, item),
      );
      const isDisputed = data.labels.some((_, label) => {
        const contenders = keys.slice(0, compared).map((key) => key[label]);
        return Math.max(...contenders) - Math.min(...contenders) > ITEM_GAP;
      });
      if (!isDisputed) return;
      keys.forEach((key, mode) => {
        const label = likeliest(key);
        modes[mode].items.push({
          id,
          culture: cultures > 1 ? culture + 1 : null,
          answer: data.labels[label],
          probability: key[label],
        });
      });
    });
  }

  if (abilityIn(model) === undefined) return modes;
  data.respondents.forEach((id, respondent) => {
    if (modes[0].respondents.length >= MOST_DISPUTED) return;
    const abilities = readers.map((own) => own.abilityOf(respondent));
    const contenders = abilities.slice(0, compared);
    const isAbler = abilities.map((own) =>
      contenders.some(
        (other) => own.mean - other.mean > ABILITY_GAP * Math.sqrt(own.within + other.within),
      ),
    );
    if (!isAbler.slice(0, compared).includes(true)) return;
    abilities.forEach(({ mean }, mode) => {
      modes[mode].respondents.push({ id, ability: mean });
      if (isAbler[mode]) modes[mode].camp.push(id);
    });
  });
  return modes;
}
