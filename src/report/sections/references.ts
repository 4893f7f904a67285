/** The works that a methods paragraph may cite. */
import type { Block, Work } from '../document.js';

/** By how the text cites each. */
const WORKS: Record<string, Work> = {
  'Anders & Batchelder, 2012': {
    head: 'Anders, R., & Batchelder, W. H. (2012). Cultural consensus theory for multiple consensus truths.',
    journal: 'Journal of Mathematical Psychology',
    place: '56, 452–469',
  },
  'Anders & Batchelder, 2015': {
    head: 'Anders, R., & Batchelder, W. H. (2015). Cultural consensus theory for the ordinal data case.',
    journal: 'Psychometrika',
    place: '80, 151–181',
  },
  'Anders, Oravecz & Batchelder, 2014': {
    head: 'Anders, R., Oravecz, Z., & Batchelder, W. H. (2014). Cultural consensus theory for continuous responses: A latent appraisal model for information pooling.',
    journal: 'Journal of Mathematical Psychology',
    place: '61, 1–13',
  },
  'Batchelder & Romney, 1988': {
    head: 'Batchelder, W. H., & Romney, A. K. (1988). Test theory without an answer key.',
    journal: 'Psychometrika',
    place: '53, 71–92',
  },
  'Dawid & Skene, 1979': {
    head: 'Dawid, A. P., & Skene, A. M. (1979). Maximum likelihood estimation of observer error-rates using the EM algorithm.',
    journal: 'Applied Statistics',
    place: '28, 20–28',
  },
  'Gelman et al., 1996': {
    head: 'Gelman, A., Meng, X.-L., & Stern, H. (1996). Posterior predictive assessment of model fitness via realized discrepancies.',
    journal: 'Statistica Sinica',
    place: '6, 733–807',
  },
  'Karabatsos & Batchelder, 2003': {
    head: 'Karabatsos, G., & Batchelder, W. H. (2003). Markov chain estimation for test theory without an answer key.',
    journal: 'Psychometrika',
    place: '68, 373–389',
  },
  'Margossian et al., 2025': {
    head: 'Margossian, C. C., Hoffman, M. D., Sountsov, P., Riou-Durand, L., Vehtari, A., & Gelman, A. (2025). Nested R-hat: Assessing the convergence of Markov chain Monte Carlo when running many short chains.',
    journal: 'Bayesian Analysis',
    place: '20, 1587–1614',
  },
  'Plackett, 1975': {
    head: 'Plackett, R. L. (1975). The analysis of permutations.',
    journal: 'Applied Statistics',
    place: '24, 193–202',
  },
  'Romney et al., 1986': {
    head: 'Romney, A. K., Weller, S. C., & Batchelder, W. H. (1986). Culture as consensus: A theory of culture and informant accuracy.',
    journal: 'American Anthropologist',
    place: '88, 313–338',
  },
  'Romney et al., 1987': {
    head: 'Romney, A. K., Batchelder, W. H., & Weller, S. C. (1987). Recent applications of cultural consensus theory.',
    journal: 'American Behavioral Scientist',
    place: '31, 163–177',
  },
  'Vehtari et al., 2017': {
    head: 'Vehtari, A., Gelman, A., & Gabry, J. (2017). Practical Bayesian model evaluation using leave-one-out cross-validation and WAIC.',
    journal: 'Statistics and Computing',
    place: '27, 1413–1432',
  },
  'Vehtari et al., 2021': {
    head: 'Vehtari, A., Gelman, A., Simpson, D., Carpenter, B., & Bürkner, P.-C. (2021). Rank-normalization, folding, and localization: An improved R-hat for assessing convergence of MCMC.',
    journal: 'Bayesian Analysis',
    place: '16, 667–718',
  },
};

/** The text to copy, and then just the works that it cites. */
export function withReferences(text: string): Block[] {
  const works = Object.entries(WORKS).flatMap(([cited, work]) =>
    text.includes(cited) ? work : [],
  );
  return [
    { kind: 'prose', text },
    { kind: 'references', works },
  ];
}
