/** Opens a run's draws in ArviZ and in R's posterior, and sets their R-hat against ours. */
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { exportDraws, fit } from '../../src/index.js';
import { repositoryPath, runProgram } from '../support/processes.js';

/**
 * The two middle draws tie when they are folded about the median. Arithmetic in float32, or on
 * decimals, breaks that tie, so the verdict is on the exact draws in float64.
 */
const TOLERANCE = 1e-7;

const PYTHON = `
import json, sys, arviz
draws = arviz.from_zarr(sys.argv[1]).posterior.to_dataset()
def rhats(draws):
    rhat = arviz.rhat(draws)
    return [float(value) for name in ("ability", "bias", "difficulty", "base_rate") for value in rhat[name].values.ravel()]
print(json.dumps({
    "version": arviz.__version__,
    "ids": [str(id) for name in ("respondent", "item") for id in draws[name].values],
    "asRead": rhats(draws),
    "exact": rhats(draws.astype("float64")),
}))`;

const R = `
table <- read.csv(commandArgs(TRUE)[1], check.names = FALSE)
rhats <- function(table) {
  draws <- posterior::as_draws_df(table)
  draws <- posterior::subset_draws(draws, variable = c("ability", "bias", "difficulty", "base_rate"))
  as.numeric(posterior::summarise_draws(draws, "rhat")$rhat)
}
float32 <- function(x) readBin(writeBin(as.double(x), raw(), size = 4), "double", length(x), size = 4)
cat(jsonlite::toJSON(list(
  version = as.character(packageVersion("posterior")),
  asRead = rhats(table),
  exact = rhats(data.frame(lapply(table, float32), check.names = FALSE))
), digits = NA, auto_unbox = TRUE))`;

interface Reading {
  readonly version: string;
  readonly asRead: number[];
  readonly exact: number[];
  readonly ids?: string[];
}

const folder = mkdtempSync(join(tmpdir(), 'condorcet-readers-'));
try {
  const [out, csv] = [join(folder, 'run'), join(folder, 'draws.csv')];
  const options = { seed: 1, chains: 16, draws: 200, saveWarmup: true, out };
  const { respondents, items, baseRate } = await fit(
    repositoryPath('examples/medical.csv'),
    options,
  );
  await exportDraws(out, { out: csv });
  const ours = [
    ...respondents.map(({ ability }) => ability),
    ...respondents.map(({ bias }) => bias),
    ...items.map(({ difficulty }) => difficulty),
    baseRate,
  ].map((estimate) => estimate?.rhat ?? NaN);
  const ourIds = [...respondents, ...items].map(({ id }) => id);

  for (const [name, program, words] of [
    ['ArviZ', process.env.PYTHON ?? 'python3', ['-c', PYTHON, join(out, 'draws.zarr')]],
    ['posterior', process.env.RSCRIPT ?? 'Rscript', ['-e', R.trim(), csv]],
  ] as const) {
    const reading = JSON.parse(await runProgram(program, words)) as Reading;
    const [asRead, exact] = [reading.asRead, reading.exact].map((theirs) =>
      Math.max(...ours.map((value, index) => Math.abs(value - theirs[index]))),
    );
    const agrees = exact < TOLERANCE && (reading.ids ?? ourIds).join() === ourIds.join();
    console.log(
      `${name} ${reading.version} ${agrees ? 'agrees' : 'DIFFERS'}: ${ours.length} R-hats within ` +
        `${asRead.toExponential(1)} as read, and ${exact.toExponential(1)} in float64`,
    );
    if (!agrees) process.exitCode = 1;
  }
} finally {
  rmSync(folder, { recursive: true });
}
