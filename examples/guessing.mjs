// A Rasch model in which each respondent, failing to know an answer, guesses it at a rate of their own.
import { add, bernoulli, beta, divide, exp, halfNormal } from 'condorcet-mcmc/model';
import { model, normal, subtract } from 'condorcet-mcmc/model';

export default model('guessing', { responses: 'binary' }, (m) => {
  const spread = m.global('spread', halfNormal(2));
  const ability = m.respondent('ability', normal(0, spread));
  const guessing = m.respondent('guessing', beta(2, 8));
  const difficulty = m.item('difficulty', normal(0, 2));

  // With these odds the answer is known. Otherwise it is guessed.
  const knowing = exp(subtract(ability, difficulty));
  m.response(bernoulli(divide(add(knowing, guessing), add(knowing, 1))));

  // Adding one number to every ability and difficulty changes no chance. Saying so speeds the chains.
  m.shift([ability, difficulty]);
});
