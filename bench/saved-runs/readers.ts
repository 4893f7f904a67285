/**
 * Runs the Python and R examples of docs/guide/saved-runs.md as they are written, sets their R-hat and
 * nested R-hat against ours, and has each language read ids with accents.
 */
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { exportDraws, fit } from '../../src/index.js';
import { repositoryPath, runProgram } from '../support/processes.js';

/**
 * The two middle draws tie when they are folded about the median. Arithmetic in float32, or on
 * decimals, breaks that tie, so the verdict is on the exact draws in float64.
 */
const TOLERANCE = 1e-7;

/** Each goes on from its example, and prints a `Reading` as its last line. */
const PYTHON = `
import json, pandas
draws = data.posterior.to_dataset()
def listed(values):
    return [float(value) for name in ("ability", "bias", "difficulty", "base_rate") for value in values[name].values.ravel()]
exact = draws.astype("float64")
print(json.dumps({
    "version": arviz.__version__,
    "respondents": [list(draws["respondent"].values), list(pandas.read_csv("run/respondents.csv")["id"])],
    "asRead": listed(arviz.rhat(draws)),
    "exact": listed(arviz.rhat(exact)),
    "nested": listed(arviz.rhat_nested(exact, method="identity", superchain_ids=draws["superchain"].values)),
}))`;

const R = `
chains <- jsonlite::fromJSON("run/summary.json")$convergence$chainTable
stopifnot(!"superchain" %in% posterior::variables(draws))
listed <- function(table, measure) {
  draws <- posterior::subset_draws(posterior::as_draws_df(table), variable = c("ability", "bias", "difficulty", "base_rate"))
  as.numeric(posterior::summarise_draws(draws, value = measure)$value)
}
float32 <- function(x) readBin(writeBin(as.double(x), raw(), size = 4), "double", length(x), size = 4)
exact <- data.frame(lapply(as.data.frame(draws), float32), check.names = FALSE)
named <- posterior::as_draws_rvars(posterior::as_draws_df(read.csv("ability.csv", check.names = FALSE)))
stopifnot(posterior::nchains(named) == nrow(chains), names(named) == "ability")
cat(jsonlite::toJSON(list(
  version = as.character(packageVersion("posterior")),
  respondents = list(names(named$ability), read.csv("run/respondents.csv")$id),
  asRead = listed(draws, posterior::rhat),
  exact = listed(exact, posterior::rhat),
  nested = listed(exact, function(x) posterior::rhat_nested(x, chains$superchain))
), digits = NA, auto_unbox = TRUE))`;

interface Reading {
  readonly version: string;
  /** Their ids, from the draws and from the table. */
  readonly respondents: string[][];
  readonly asRead: number[];
  readonly exact: number[];
  readonly nested: number[];
}

const read = (path: string): string => readFileSync(repositoryPath(path), 'utf8');

function exampleIn(language: string): string {
  return read('docs/guide/saved-runs.md').split(`\`\`\`${language}\n`)[1].split('```')[0];
}

const folder = mkdtempSync(join(tmpdir(), 'condorcet-readers-'));
try {
  const [out, answers] = [join(folder, 'run'), join(folder, 'answers.csv')];
  writeFileSync(answers, read('examples/medical.csv').replace('student', 'élève'));
  const options = { seed: 1, chains: 16, draws: 200, saveWarmup: true, out };
  const { respondents, items, baseRate } = await fit(answers, options);
  await exportDraws(out, { out: join(folder, 'draws.csv') });
  const choice = { variables: ['ability'], ids: true, thin: 10 };
  await exportDraws(out, { out: join(folder, 'ability.csv'), ...choice });
  const ours = [
    ...respondents.map(({ ability }) => ability),
    ...respondents.map(({ bias }) => bias),
    ...items.map(({ difficulty }) => difficulty),
    baseRate,
  ];
  const gap = (theirs: number[], figure: 'rhat' | 'nestedRhat'): number =>
    Math.max(
      ...ours.map((estimate, index) => Math.abs((estimate?.[figure] ?? NaN) - theirs[index])),
    );

  for (const [name, program, script] of [
    ['ArviZ', process.env.PYTHON ?? 'python3', exampleIn('python') + PYTHON],
    ['posterior', process.env.RSCRIPT ?? 'Rscript', exampleIn('r') + R],
  ]) {
    writeFileSync(join(folder, name), script);
    const lines = (await runProgram(program, [name], folder)).trim().split('\n');
    const reading = JSON.parse(lines[lines.length - 1]) as Reading;
    const [asRead, exact] = [reading.asRead, reading.exact].map((theirs) => gap(theirs, 'rhat'));
    const nested = gap(reading.nested, 'nestedRhat');
    const agrees =
      Math.max(exact, nested) < TOLERANCE &&
      reading.respondents.every((ids) => ids.join() === respondents.map(({ id }) => id).join());
    console.log(
      `${name} ${reading.version} ${agrees ? 'agrees' : 'DIFFERS'}: ${ours.length} R-hats within ` +
        `${asRead.toExponential(1)} as read, and ${exact.toExponential(1)} in float64; ` +
        `nested ones within ${nested.toExponential(1)}`,
    );
    if (!agrees) process.exitCode = 1;
  }
} finally {
  rmSync(folder, { recursive: true });
}
