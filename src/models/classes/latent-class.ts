/** Each respondent belongs to one class, and answers by its profile (Lazarsfeld & Henry 1968). */
import { categorical, dirichlet } from '../../model/distributions.js';
import { data, equal, pick, RESPONDENTS } from '../../model/expression.js';
import { likeliestClasses } from '../../model/start.js';
import type { Statement } from '../../model/statement.js';
import { declareProfiles, type ClassSpecification } from './parts.js';

const BY_CLASS = { by: ['classes'] };

export function stateLatentClass(model: Statement, specification: ClassSpecification): void {
  const { sharePrior, guesses = [] } = specification;
  const profiles = declareProfiles(model, specification);
  if (specification.keepsPriors) model.regularize(...profiles.flatMap(({ breaks }) => breaks));
  if (profiles.length === 1) {
    model.response(profiles[0]);
    return;
  }
  const share = model.global('share', dirichlet(profiles.map(() => sharePrior)), BY_CLASS);
  const member = model.respondent('class', categorical(share));
  model.response((label) =>
    pick(
      member,
      profiles.map(({ chances }) => chances[label]),
    ),
  );

  const owned = profiles.map(({ breaks }, each) => [share[each], ...breaks]);
  model.exchangeable(member, owned, { pivot: guesses.at(0) });
  if (specification.keepsPriors) model.regularize(...share);
  for (const guess of guesses) {
    const homes = likeliestClasses(guess, guess.length / profiles.length);
    model.guess([[member, data(RESPONDENTS, homes)]]);
  }
  model.keepCategories('class', RESPONDENTS, [member], { indexes: 'classes' });
  // As drawn, since the names depend on the draw.
  const memberships = profiles.map((_, each) => equal(member, each));
  model.average('classProbabilities', RESPONDENTS, memberships, BY_CLASS);
}
