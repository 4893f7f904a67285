/** A fit that is not identified gives no shares, since they would be one solution of many. */
import { InputError, type Warning } from '../platform/errors.js';
import type { ModelResult } from './result.js';

/** For what would build on the estimates. The result may come from a user's file. */
export function refuseWithheld({ parameters, warnings }: Partial<ModelResult>, name: string): void {
  if (parameters?.share !== null || !Array.isArray(warnings)) return;
  const cause = warnings.find((each: Warning | null) => each?.code === 'not-identified');
  if (cause)
    throw new InputError(
      `${name} has no estimates to build on. ${cause.message} Fit a model that is identified: fewer --classes, or more items for each skill.`,
    );
}
