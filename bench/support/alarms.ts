/** How often the posterior predictive checks object to data from the model. */
import type { FitResult, RespondentFlag } from '../../src/index.js';

export const SMALL = 0.1;

const CHECK_WARNINGS = ['second-factor', 'unequal-difficulty', 'poor-fit'];

/** Each figure is a share: of p-values under 0.10, or of data sets with a warning or a flag. */
function alarms({
  checks,
  data,
  fit,
  respondents,
  items,
  cultures,
  warnings,
}: FitResult): Record<string, number> {
  const columns = cultures?.flatMap((culture) => culture.items) ?? items;
  if (checks === null) throw new Error('The checks did not run.');
  const isSmall = (pValue: number | null | undefined): number => Number((pValue ?? 1) < SMALL);
  const flagged = (flag: RespondentFlag): number =>
    respondents.filter(({ flags }) => flags.includes(flag)).length;
  return {
    responses: checks.misfits.responses / data.responses,
    respondents: checks.misfits.respondents / data.respondents,
    discrimination:
      respondents.filter((each) => isSmall(each.discriminationPValue)).length / data.respondents,
    items: checks.misfits.items / columns.length,
    pairs: checks.misfits.pairs / (checks.pairs?.tested ?? 1),
    overall: isSmall(fit.pValue),
    eigenvalueRatio: isSmall(checks.eigenvalueRatio?.pValue),
    itemVariance: isSmall(checks.itemVariance?.pValue),
    anyWarning: Number(warnings.some(({ code }) => CHECK_WARNINGS.includes(code))),
    anyContrarian: Number(flagged('contrarian') > 0),
    anyCopying: Number(flagged('copying') > 0),
    anyMisfit: Number(columns.some(({ flags }) => flags.length > 0)),
    atChance: flagged('at-chance') / data.respondents,
  };
}

/** Prints their means over the fits of seeds 1 to `dataSets`. */
export async function reportAlarms(
  title: string,
  dataSets: number,
  fitOf: (seed: number) => Promise<FitResult>,
): Promise<void> {
  const sums: Record<string, number> = {};
  for (let seed = 1; seed <= dataSets; seed++) {
    for (const [name, share] of Object.entries(alarms(await fitOf(seed))))
      sums[name] = (sums[name] ?? 0) + share;
  }
  const percents = Object.entries(sums).map(
    ([name, sum]) => `${name} ${((100 * sum) / dataSets).toFixed(1)}%`,
  );
  console.log(`${title}, ${dataSets} data sets: ${percents.join(', ')}`);
}
