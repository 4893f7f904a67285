/**
 * Scores default fits against true answers. Each data set is a folder with `label.csv` and `truth.csv`.
 *
 *   node dist/bench/accuracy.js FOLDER [NAME...] [--runs FOLDER] [--method METHOD] [--known N]
 */
import { Command } from 'commander';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { runFit } from '../src/commands/fit.js';
import { resumeFit } from '../src/commands/resume.js';
import { certainty } from '../src/findings/answer-key.js';
import type { Fit } from '../src/findings/fit.js';
import { percentage } from '../src/findings/wording/phrases.js';
import { readResponses, type FitOptions } from '../src/index.js';
import { mean } from '../src/math/vectors.js';
import { loadTruth } from '../src/options/truth.js';
import { wholeNumber } from './support/flags.js';

const SURE = 0.99;
/** A probability counts as at least this in a log loss. */
const LEAST = 1e-6;

const program = new Command()
  .argument('<folder>')
  .argument('[name...]', 'default: every data set')
  .option('--runs <folder>', 'saves each fit there, or scores the one that it finds')
  .option('--method <method>')
  .option('--known <n>', 'gives the fit this many of the true answers, evenly spaced', wholeNumber)
  .parse();
const [folder, ...named] = program.args;
const { runs, method, known } = program.opts<
  { runs?: string; known?: number } & Pick<FitOptions, 'method'>
>();
const names =
  named.length > 0
    ? named
    : readdirSync(folder).filter(
        (name) =>
          existsSync(join(folder, name, 'truth.csv')) &&
          existsSync(join(folder, name, 'label.csv')),
      );

async function fitOf(name: string): Promise<Fit> {
  const out = runs && join(runs, name);
  if (out && existsSync(out)) return (await resumeFit(out, {})) as Fit;
  const [file, truth] = ['label.csv', 'truth.csv'].map((each) => join(folder, name, each));
  const data = await readResponses(file, { multipleChoice: true });
  const answers = ((await loadTruth(data, { truth }))?.labels ?? []).flatMap((label, item) =>
    label === null ? [] : [[data.items[item], label] as const],
  );
  const given = known && answers.filter((_, place) => (place * known) % answers.length < known);
  const options = {
    truth,
    method,
    out,
    seed: 1,
    checks: false,
    multipleChoice: data.labels.length > 2,
  };
  return (await runFit(file, {
    ...options,
    ...(given && { known: Object.fromEntries(given) }),
  })) as Fit;
}

const pooled = { sure: 0, wrong: 0 };
const rows: Record<string, object> = {};
for (const name of names) {
  const { result, settings } = await fitOf(name);
  const scored = result.items.flatMap((item, index) => {
    const truth = settings.truth?.labels[index] ?? null;
    return truth === null ? [] : { ...item, truth };
  });
  const figures = (field: 'probabilities' | 'modelProbabilities'): string[] => {
    const chances = scored.map((item) => item[field][item.truth]);
    const isRight = scored.map((item, at) =>
      field === 'probabilities'
        ? item.answer === item.truth
        : chances[at] === Math.max(...Object.values(item[field])),
    );
    const loss = mean(chances.map((chance) => -Math.log(Math.max(LEAST, chance))));
    return [percentage(mean(isRight.map(Number))), loss.toFixed(3)];
  };
  const sure = scored.filter((item) => certainty(item) > SURE);
  const wrong = sure.filter(({ answer, truth }) => answer !== truth).length;
  pooled.sure += sure.length;
  pooled.wrong += wrong;
  const [[right, loss], [modelRight, modelLoss]] = [
    figures('probabilities'),
    figures('modelProbabilities'),
  ];
  rows[name] = {
    z: result.calibration?.z.toFixed(1),
    vote: percentage(result.score?.majority.accuracy),
    ...{ modelRight, right, modelLoss, loss },
    'wrong over 0.99': `${wrong} of ${sure.length}`,
    converged: (result.convergence ?? result.search)?.converged,
    usable: result.trust.usable,
  };
}
console.table(rows);
console.log(
  `Wrong over ${SURE}, pooled: ${percentage(pooled.wrong / pooled.sure)} of ${pooled.sure}.`,
);
