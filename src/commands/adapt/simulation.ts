/** How an adaptive test fares on simulated respondents, beside the same items in a random order. */
import { randomStream } from '../../math/random.js';
import { mean } from '../../math/vectors.js';
import { designAt, drawFromPriors } from '../../model/simulate.js';
import { READING } from '../../options/fit.js';
import { takeTurns } from '../../platform/threads.js';
import { heldPoints } from '../../prediction/held.js';
import type { WorkOptions } from '../steps/reopen.js';
import type { AdaptResult, TestRecord, TestState } from './contract.js';
import type { Test } from './test.js';

interface Outcome extends TestState {
  readonly truth: number;
}

/** Each respondent meets the items as one of the saved draws has them. */
export async function simulateTests(
  test: Test,
  respondents: number,
  seed: string,
  { signal, onProgress }: WorkOptions,
): Promise<AdaptResult['simulation']> {
  const { model, ability, draws } = test.bank;
  const { items, labels, marking } = model.data;
  // Any wrong choice will do.
  const spell = (item: number, label: number): string =>
    marking?.labels[(marking.key[item] + 1 - label) % marking.labels.length] ?? labels[label];
  const [adaptive, random]: Outcome[][] = [[], []];
  for (let respondent = 0; respondent < respondents; respondent++) {
    const stream = randomStream(seed, `respondent ${respondent}`);
    const [point] = heldPoints(model.posterior.graph, [draws[respondent % draws.length]]);
    const design = designAt(drawFromPriors(point, stream), model.data);
    const responses = new Map(
      items.map((id, item) => [id, spell(item, design.respond(0, item, stream))]),
    );
    const shuffled = test.askable
      .map((item) => ({ id: items[item], place: stream() }))
      .sort((first, second) => first.place - second.place);

    const take = (choose: (asked: number) => string | undefined): Outcome => {
      test.restart();
      let state = test.state();
      while (state.stoppedBy === null) {
        const id = choose(state.responses.length) as string;
        state = test.answer(id, responses.get(id) as string);
      }
      return { ...state, truth: point.reader(ability)(0, 0) };
    };
    adaptive.push(take(() => test.next()?.id));
    random.push(take((asked) => shuffled[asked].id));
    onProgress?.({ ...READING, phase: 'estimating', fraction: (respondent + 1) / respondents });
    await takeTurns(signal);
  }
  return { respondents, seed, adaptive: recordOf(adaptive), random: recordOf(random) };
}

function recordOf(outcomes: readonly Outcome[]): TestRecord {
  const meanOf = (figure: (outcome: Outcome) => number | boolean): number =>
    mean(outcomes.map((outcome) => Number(figure(outcome))));
  return {
    meanItems: meanOf(({ responses }) => responses.length),
    reached: meanOf(({ stoppedBy }) => stoppedBy === 'standard-error'),
    error: Math.sqrt(meanOf(({ ability, truth }) => (ability.mean - truth) ** 2)),
    coverage: meanOf(
      ({ ability: { lower, upper }, truth }) =>
        (lower as number) <= truth && truth <= (upper as number),
    ),
  };
}
