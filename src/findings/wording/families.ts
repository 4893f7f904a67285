/** Who shares errors with whom, and what that does to the estimates. */
import type { Warning } from '../../platform/errors.js';
import type { ModelResult } from '../result.js';
import type { Finding } from './finding.js';
import { named, sentences } from './phrases.js';

export function idsNamed(ids: readonly string[], noun: string): string {
  return named(
    ids.map((id) => ({ id })),
    noun,
  );
}

export function familyFindings({ families }: ModelResult): Finding[] {
  if (families.length === 0) return [];
  const each = families.map(({ members, declared }) =>
    declared
      ? `${idsNamed(members, 'Respondent')} are a family, by --family.`
      : `${idsNamed(members, 'Respondent')} are near-copies, who make the same mistakes far more often than hard items or confusable labels explain.`,
  );
  return [
    {
      question: 'Who shares their errors?',
      answer: families.length === 1 ? 'One family.' : `${families.length} families.`,
      detail: sentences(
        ...each,
        'A family counts as one respondent, whose answer is the weighted vote of its members.',
        'So each member shows the family’s estimates and flags, and the model’s probabilities, fit and checks are of the responses with each family merged.',
      ),
      explanation: families.every(({ declared }) => declared)
        ? undefined
        : 'If they follow a key of their own, fit --cultures 2. To count them apart, add --calibrate off.',
    },
  ];
}

/** For a comparison, which shows no fit's own findings. */
export function familyWarnings({ families, trust }: ModelResult): Warning[] {
  return [
    ...families.map(({ members }) => ({
      code: 'family-merged',
      message: `${idsNamed(members, 'Respondent')} share their errors, so every model counted them as one respondent.`,
    })),
    ...trust.reasons
      .filter(({ code }) => code === 'undecided-family')
      .map(({ code, message }) => ({ code, message })),
  ];
}

/** For a methods paragraph. */
export function familyMethods({ families }: ModelResult): string {
  return sentences(
    ...families.map(
      ({ members, declared }) =>
        `We merged the responses of ${idsNamed(members, 'respondent')}, ${declared ? 'whom we knew' : 'whom a search of the same data found'} to share their errors, into one weighted vote.`,
    ),
  );
}
