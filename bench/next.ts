/**
 * How many responses it takes to reach an accuracy, buying them by `next` or evenly.
 *
 *   node dist/bench/next.js [STUDIES] [ACCURACY]
 */
import { runFit } from '../src/commands/fit.js';
import { nextItems } from '../src/commands/next.js';
import { numberedQuestionnaire } from '../src/data/questionnaire.js';
import { createResponses } from '../src/data/responses.js';
import { drawBetaLogit, randomStream, type Random } from '../src/math/random.js';

const [RESPONDENTS, ITEMS] = [20, 200];
/** Each item begins with this many responses, and a round buys this many more in all. */
const [FIRST, ROUND] = [3, 100];

const [studies = 4, target = 0.93] = process.argv.slice(2).map(Number);
const names = numberedQuestionnaire(RESPONDENTS, ITEMS);

type Policy = 'evenly' | 'items by next' | 'next';

/** `[item][respondent]`: what each would say, under `gcm3`. */
function drawStudy(random: Random): { key: number[]; answers: number[][] } {
  const odds = (): number => Math.exp(drawBetaLogit(random, 2, 2));
  const people = names.respondents.map(() => ({ ability: odds(), bias: random() }));
  const key = names.items.map(() => Number(random() < 0.5));
  const answers = key.map((answer) => {
    const difficulty = odds();
    return people.map(({ ability, bias }) =>
      random() * (ability + difficulty) < ability ? answer : Number(random() < bias),
    );
  });
  return { key, answers };
}

/** Infinite if all the responses that there are do not reach it. */
async function responsesNeeded(study: number, policy: Policy): Promise<number> {
  const random = randomStream(String(study), 'next');
  const { key, answers } = drawStudy(random);
  const unasked = key.map(() => [...names.respondents.keys()]);
  const list = { respondent: [] as number[], item: [] as number[], label: [] as number[] };
  const buy = (item: number, chosen?: number): void => {
    const open = unasked[item];
    if (open.length === 0) return;
    const [respondent] = open.splice(
      chosen === undefined ? Math.floor(random() * open.length) : open.indexOf(chosen),
      1,
    );
    list.respondent.push(respondent);
    list.item.push(item);
    list.label.push(answers[item][respondent]);
  };
  const buyEvenly = (count: number): void => {
    for (let bought = 0; bought < count; bought++) buy(list.item.length % ITEMS);
  };

  buyEvenly(FIRST * ITEMS);
  for (let round = 0; round * ROUND <= (RESPONDENTS - FIRST) * ITEMS; round++) {
    const fit = await runFit(createResponses(names, list), {
      method: 'em',
      starts: 2,
      seed: study,
      threads: 1,
    });
    const right = fit.result.items.filter(({ answer }, item) => answer === String(key[item]));
    if (right.length >= target * ITEMS) return list.item.length;
    if (policy === 'evenly') buyEvenly(ROUND);
    else {
      for (const { id, ask } of await nextItems(fit, ROUND)) {
        const named =
          policy === 'next' && ask.length > 0 ? names.respondents.indexOf(ask[0]) : undefined;
        buy(names.items.indexOf(id), named);
      }
    }
  }
  return Infinity;
}

const totals: Record<Policy, number> = { evenly: 0, 'items by next': 0, next: 0 };
for (let study = 1; study <= studies; study++) {
  const needed: string[] = [];
  for (const policy of Object.keys(totals) as Policy[]) {
    const responses = await responsesNeeded(study, policy);
    totals[policy] += Math.min(responses, RESPONDENTS * ITEMS);
    needed.push(`${policy} ${responses}`);
  }
  console.log(`Study ${study}: ${needed.join(', ')}`);
}
for (const [policy, total] of Object.entries(totals))
  console.log(
    `${policy}: ${Math.round(total / studies)} on average, ${Math.round(100 * (1 - total / totals.evenly))}% fewer`,
  );
