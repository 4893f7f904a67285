/** What is too large for a tab. It is refused before any work, and not by a crash in the middle. */
import type { InspectResult } from '../../commands/inspect.js';
import { counted } from '../../data/phrases.js';
import { commandOf } from '../../options/command.js';
import { InputError } from '../../platform/errors.js';
import type { Study } from '../contract.js';

/** Near these, a default fit and its saved run together take about 2 GB. */
const MOST = { megabytes: 100, responses: 2_000_000, units: 20_000 };

export class TooLargeError extends InputError {
  readonly command: string;

  constructor(size: string, most: string, { responses, options }: Study) {
    super(
      `The data has ${size}, and a browser's tab has room for ${most}. The command has no such limit:`,
    );
    const files = responses.map(({ name }) => name);
    this.command = commandOf('fit', { files, options: { ...options, out: 'run' } });
  }
}

export function refuseLargeFiles(study: Study): void {
  const megabytes = Math.ceil(study.responses.reduce((sum, { size }) => sum + size, 0) / 2 ** 20);
  if (megabytes > MOST.megabytes)
    throw new TooLargeError(`${megabytes} MB`, `${MOST.megabytes} MB`, study);
}

export function refuseLargeData(
  { responses, respondents, items }: InspectResult,
  study: Study,
): void {
  const sizes = [
    [responses, MOST.responses, 'response'],
    [respondents, MOST.units, 'respondent'],
    [items, MOST.units, 'item'],
  ] as const;
  for (const [size, most, noun] of sizes)
    if (size > most) throw new TooLargeError(counted(size, noun), counted(most, noun), study);
}
