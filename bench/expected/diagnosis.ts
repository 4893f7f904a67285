/** The diagnosis models on the fraction subtraction data, beside CDM, on five seeds. */
import { fit, type DiagnosisResult } from '../../src/index.js';
import { flat, gap, likelihoodGap, TOLERANCES, type Case, type Expected } from './case.js';

const SEEDS = [1, 2, 3, 4, 5];

/** These have many maxima, and need only get so high. */
const LEAST: Partial<Record<string, number>> = { nida: -4614.2, rrum: -4245 };

function gapsOf(result: DiagnosisResult, expected: Expected): Record<string, number> {
  const { items, skills, respondents, profiles, model } = result;
  const least = LEAST[model];
  const count = gap(result.fit.parameters ?? NaN, expected.parameters, 0.5);
  if (least) return { count, likelihood: (result.fit.logLikelihood ?? NaN) >= least ? 0 : NaN };
  const ours = {
    slip: items.map(({ slip }) => slip?.mean ?? NaN),
    guess: items.map(({ guess }) => guess?.mean ?? NaN),
    skillPrevalenceLowest: skills.map(
      (own) => own.prevalenceRange?.lowest ?? own.prevalence?.mean ?? NaN,
    ),
    skillPrevalenceHighest: skills.map(
      (own) => own.prevalenceRange?.highest ?? own.prevalence?.mean ?? NaN,
    ),
    mastery: respondents.map(({ mastery }) => skills.map(({ id }) => mastery[id])),
  };
  // The peer's shares were still creeping under DINO.
  const gaps = Object.entries(ours)
    .filter(([name]) => model === 'dina' || ['slip', 'guess'].includes(name))
    .map(([name, own]) => [name, gap(own, expected[name], TOLERANCES.parameter)] as const);
  const [lowest, highest] = [expected.skillPrevalenceLowest, expected.skillPrevalenceHighest].map(
    flat,
  );
  const isSaid =
    profiles?.length === expected.distinguishablePatterns &&
    skills.every(({ prevalence }, at) => (prevalence === null) === lowest[at] < highest[at]);
  return {
    likelihood: likelihoodGap(result.fit, expected),
    ...Object.fromEntries(gaps),
    identified: isSaid ? 0 : NaN,
  };
}

export const DIAGNOSIS_CASES = ['dina', 'dino', 'nida', 'rrum'].map((model): Case => ({
  set: 'fraction',
  fit: model,
  async compare(expected, pathOf) {
    const [gaps, found]: [Record<string, number>, string[]] = [{}, []];
    for (const seed of SEEDS) {
      const options = { model, method: 'em', qMatrix: pathOf('fraction-q'), seed } as const;
      const result = (await fit(pathOf('fraction'), options)) as unknown as DiagnosisResult;
      for (const [name, size] of Object.entries(gapsOf(result, expected)))
        gaps[name] = Math.max(gaps[name] ?? 0, size);
      found.push(`${result.fit.logLikelihood?.toFixed(2)} (${result.search?.optima[0].starts})`);
    }
    return { gaps, note: `reached, by so many starts: ${found.join(' ')}` };
  },
}));
