/** A surplus class is fitted to noise, and then looks unlike the others. Only a fit without it shows that. */
import { fixed } from '../../data/figures.js';
import { counted } from '../../data/phrases.js';
import { searchClasses } from '../../estimators/classes/guesses.js';
import { labelCounts, type ClassSpecification } from '../../models/classes/parts.js';
import type { Specification } from '../../models/model.js';
import type { Subject } from '../fit.js';
import type { ModelResult } from '../result.js';
import { isWarned } from '../wording/phrases.js';
import type { ClassResult } from './result.js';

/** A poor fit of fewer classes can only hide the warning. */
const STARTS = 4;

/** With more responses than this, `em` is spared the second fit unless something hints at a surplus. */
const MANY_RESPONSES = 50_000;
const SMALL_SHARE = 0.05;

export async function tryOneFewer(fit: Subject<ModelResult>, signal?: AbortSignal): Promise<void> {
  const [result, { data, settings }] = [fit.result as ClassResult, fit];
  const { length } = result.classes;
  const isHinted =
    result.method !== 'em' ||
    data.count <= MANY_RESPONSES ||
    result.search?.optima.length !== 1 ||
    isWarned(result, 'boundary-estimates') ||
    result.classes.some(({ share }) => Number(share?.mean) < SMALL_SHARE);
  const isSaid = ['not-identified', 'empty-class', 'same-classes'].some((code) =>
    isWarned(result, code),
  );
  if (length === 1 || isSaid || !isHinted) return;

  const heightOf = async (classes: number, starts?: number): Promise<number> => {
    const own = settings.specification as Specification & ClassSpecification;
    const plain = { ...own, classes, guesses: [], keepsPriors: false };
    const setup = { seed: settings.seed, signal, starts };
    return (await searchClasses(data, plain, 'needed', setup)).optima[0].objective;
  };
  const gain =
    (result.fit.logLikelihood ?? (await heightOf(length))) - (await heightOf(length - 1, STARTS));
  const parameters = labelCounts(data).reduce((sum, count) => sum + count - 1, 1);
  const respondents = result.respondents.filter(({ responses }) => responses > 0).length;
  if (gain > (parameters * Math.log(respondents)) / 2) return;

  const isClear = gain < parameters;
  result.warnings.push({
    code: isClear ? 'surplus-class' : 'doubtful-class',
    message:
      `The last of ${length} classes raises the log-likelihood by only ${fixed(Math.max(0, gain), 1)}, for ${counted(parameters, 'parameter')}. ` +
      (isClear
        ? `AIC and BIC both prefer ${length - 1}, so the responses do not show this many.`
        : `BIC prefers ${length - 1}, so one may be fitted to noise.`),
  });
}
