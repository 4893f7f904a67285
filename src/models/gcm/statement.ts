/** The four General Condorcet Models (Karabatsos & Batchelder 2003). */
import { bernoulli } from '../../model/distributions.js';
import { bothChances, GLOBAL, ITEMS, RESPONDENTS } from '../../model/expression.js';
import type { Statement } from '../../model/statement.js';
import {
  answerChance,
  declareBaseRate,
  declareTilt,
  keyConstraints,
  knowingChance,
  ownPrior,
} from './parts.js';
import { isWorthShifting } from './shift.js';
import { GCM_VARIANTS, type GcmSpecification } from './specification.js';

export function stateGcm(model: Statement, spec: GcmSpecification): void {
  const { freeBias, freeDifficulty } = GCM_VARIANTS[spec.name];
  const prior = ownPrior(spec);
  const baseRate = declareBaseRate(model, spec);
  const key = model.item('key', bernoulli(baseRate, keyConstraints(spec)));
  const ability = model.respondent('ability', prior('ability'));
  const bias = freeBias ? model.respondent('bias', prior('bias')) : 0.5;
  const difficulty = freeDifficulty ? model.item('difficulty', prior('difficulty')) : 0.5;

  const guesses = bothChances(bias);
  model.response((label) => answerChance({ ability, difficulty, key }, label, guesses[label]));
  model.score({ answer: key, knowing: knowingChance(ability, difficulty), skill: ability });

  if (freeBias && freeDifficulty)
    declareTilt(model, spec, ability, bias, [{ difficulty, key }], baseRate);
  if (freeDifficulty && isWorthShifting(model.responses, spec))
    model.shift([ability, difficulty].map((variable) => [variable, 0]));

  model.keepChances('ability', RESPONDENTS, [ability]);
  model.keepChances('bias', RESPONDENTS, [bias]);
  model.keepChances('difficulty', ITEMS, [difficulty]);
  model.keepChances('baseRate', GLOBAL, [baseRate]);
  model.keepCategories('key', ITEMS, [key]);
  model.average('key', ITEMS, model.chancesOf(key).slice(1));
}
