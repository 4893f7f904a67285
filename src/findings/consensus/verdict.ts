/** The usual rules of thumb for "these respondents share one culture". */
import { counted } from '../../data/phrases.js';
import type { Analysis } from '../../estimators/classical/analyse.js';
import type { ConsensusResult } from './result.js';

type Judgement = Pick<
  ConsensusResult,
  'eigenvalues' | 'ratio' | 'meanCompetence' | 'negativeCompetences' | 'criteria' | 'verdict'
>;

const LEAST_RATIO = 3;
const LEAST_MEAN_COMPETENCE = 0.5;
/** A loading or eigenvalue within this of 0 is 0, but for where the search stopped. */
const NEGLIGIBLE = 1e-5;

export function judge({ eigenvalues: [first, second], competences }: Analysis): Judgement {
  const measured = competences.filter((competence) => !Number.isNaN(competence));
  const meanCompetence = measured.reduce((sum, competence) => sum + competence) / measured.length;
  const negativeCompetences = measured.filter((competence) => competence < -NEGLIGIBLE).length;
  const figures: Omit<Judgement, 'verdict'> = {
    eigenvalues: [first, second],
    ratio: second !== null && second > NEGLIGIBLE ? first / second : null,
    meanCompetence,
    negativeCompetences,
    criteria: {
      ratio: second === null ? null : first > NEGLIGIBLE && first >= LEAST_RATIO * second,
      noNegativeCompetence: negativeCompetences === 0,
      meanCompetence: meanCompetence >= LEAST_MEAN_COMPETENCE,
    },
  };
  return { ...figures, verdict: verdictOf(figures) };
}

function verdictOf({
  eigenvalues,
  criteria,
  negativeCompetences,
}: Omit<Judgement, 'verdict'>): string {
  if (eigenvalues[0] <= NEGLIGIBLE) return 'No consensus: there is no agreement to explain.';
  if (criteria.ratio === null)
    return 'No verdict: it takes five respondents to tell whether there is a second factor.';
  if (!criteria.ratio) {
    return (
      `No single consensus: the first eigenvalue is under ${LEAST_RATIO} times the second, so the key may describe nobody. ` +
      'There may be several cultures, which the second factor would tell apart, or little agreement at all.'
    );
  }
  const dominant = `the first eigenvalue is at least ${LEAST_RATIO} times the second`;
  const faults = [
    !criteria.noNegativeCompetence &&
      `competence is negative for ${counted(negativeCompetences, 'respondent')}`,
    !criteria.meanCompetence && `the mean competence is under ${LEAST_MEAN_COMPETENCE}`,
  ].filter(Boolean);
  return faults.length === 0
    ? `One consensus: ${dominant}, no competence is negative, and their mean is at least ${LEAST_MEAN_COMPETENCE}.`
    : `A weak or partial consensus: ${dominant}, but ${faults.join(', and ')}.`;
}
