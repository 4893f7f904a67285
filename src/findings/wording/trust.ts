/** The verdict, with its three parts kept apart. The summary and the report both begin with it. */
import type { ModelResult } from '../result.js';
import type { Reason } from '../trust/result.js';
import type { Finding } from './finding.js';
import { searchFindings } from './method.js';
import { sentences } from './phrases.js';

export function trustFindings(result: ModelResult): [verdict: Finding, ...parts: Finding[]] {
  const { usable, verdict, reasons, advice, suggestion } = result.trust;
  const part = (about: Reason['about'], question: string, otherwise: string): Finding => {
    const own = reasons.filter((reason) => reason.about === about);
    const isConcern = own.some(({ isDecisive }) => isDecisive);
    // Once the estimates are not to be used, it is no news that some are rough.
    const told = own.filter(
      ({ code, isDecisive }) => isDecisive || !isConcern || code === 'not-checked',
    );
    const detail = sentences(...told.map(({ message }) => message)) || otherwise;
    return { question, answer: isConcern ? 'No.' : answerOf(own), detail, isConcern };
  };
  return [
    {
      question: 'Can these estimates be used?',
      answer: usable ? 'Yes.' : 'No.',
      detail: sentences(verdict, advice),
      command: suggestion,
      isConcern: !usable,
    },
    part('computation', ...computationOf(result)),
    part('model', 'Does the model fit?', 'No check speaks against it.'),
    part('data', 'Can the data say enough?', ''),
  ];
}

function answerOf(reservations: readonly Reason[]): string {
  if (reservations.length === 0) return 'Yes.';
  return reservations.every(({ code }) => code === 'not-checked') ? 'Unknown.' : 'In part.';
}

function computationOf(result: ModelResult): [question: string, detail: string] {
  const { convergence } = result;
  if (convergence) return ['Do the chains agree?', convergence.verdict];
  const search = searchFindings(result).at(0);
  if (search) return [search.question, search.detail];
  return [result.filter ? 'Do the particles agree?' : 'Did the method finish?', ''];
}
