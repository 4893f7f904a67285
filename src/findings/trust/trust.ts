/** The one verdict on a fit. Nothing else says whether its estimates can be used. */
import { listed } from '../../data/phrases.js';
import { commandOf, hasCommand } from '../../options/command.js';
import type { Request } from '../../options/request.js';
import type { Call, ModelFit } from '../fit.js';
import { withoutIsolates } from '../wording/direction.js';
import { doubtBaseRate } from './base-rate.js';
import { doubtComputation } from './computation.js';
import type { Doubt, Judge, Remedy } from './doubt.js';
import { doubtFamilies } from './families.js';
import { doubtKey } from './key.js';
import { doubtFit } from './misfit.js';
import type { Reason } from './result.js';
import { doubtThinData } from './thin-data.js';

/** Causes come before their symptoms, since the first decisive doubt gives the next command. */
const JUDGES: readonly Judge[] = [
  doubtFamilies,
  doubtKey,
  doubtThinData,
  doubtBaseRate,
  doubtFit,
  doubtComputation,
];

const FAILURES: Record<Reason['about'], string> = {
  computation: 'the computation has not settled on the model’s answer',
  model: 'the model does not suit these responses',
  data: 'the data cannot say enough',
};

/** The last step of a fit, since the judges read all the rest of its result. */
export function addTrust<Judged extends ModelFit>(
  fit: Judged,
  own: { readonly doubts?: Judge },
): Judged {
  const doubts = [own.doubts, ...JUDGES]
    .flatMap((judge) => judge?.(fit) ?? [])
    .filter(({ code }, index, all) => all.findIndex((each) => each.code === code) === index)
    .sort((first, second) => Number(second.isDecisive) - Number(first.isDecisive));
  const decisive = doubts.filter(({ isDecisive }) => isDecisive);
  const remedy = (decisive.length > 0 ? decisive : doubts).find((each) => each.remedy)?.remedy;
  fit.suggestedCall = remedy && callOf(remedy, fit.settings.request);
  fit.result.trust = {
    usable: decisive.length === 0,
    verdict: verdictOf(doubts, decisive),
    reasons: doubts.map(({ code, about, isDecisive, message }) => ({
      ...{ code, about, isDecisive },
      message: withoutIsolates(message),
    })),
    advice: remedy ? withoutIsolates(remedy.advice) : null,
    suggestion: suggestionOf(fit.suggestedCall, fit.settings.request),
  };
  return fit;
}

function verdictOf(doubts: readonly Doubt[], decisive: readonly Doubt[]): string {
  const failures = [...new Set(decisive.map(({ about }) => FAILURES[about]))];
  if (failures.length > 0) return `Do not use these estimates: ${listed(failures, 'and')}.`;
  if (doubts.length === 0) return 'You can use these estimates.';
  return `You can use these estimates, with ${doubts.length === 1 ? 'one reservation' : 'some reservations'}.`;
}

function suggestionOf(call?: Call, request?: Request): string | null {
  if (!call || !request || request.files?.includes('-')) return null;
  const next = { files: request.files, options: call.options };
  return hasCommand(next) ? commandOf(call.command, next) : null;
}

function callOf({ command = 'fit', options }: Remedy, request?: Request): Call | undefined {
  return options && request && { command, options: options(request.options) };
}
