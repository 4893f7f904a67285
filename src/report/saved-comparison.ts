/** A comparison's folder: its result, and the report that is drawn from that. */
import { joinPath, readText } from '../platform/disk.js';
import { explainingFailure } from '../platform/disk-failure.js';
import { isObject } from '../platform/option-rules.js';
import type { Assumptions } from '../findings/description.js';
import { COMPARISON } from '../store/manifest.js';
import { FORMAT_VERSION } from '../findings/result.js';
import type { Request } from '../options/request.js';
import type { BicComparison } from '../findings/compare/criteria.js';
import type { EvidenceComparison } from '../findings/compare/evidence.js';
import type { CompareResult } from '../findings/compare/result.js';

export type Comparison = CompareResult | EvidenceComparison | BicComparison;

export type SavedComparison = Comparison & {
  readonly request: Request & { readonly isOfRuns: boolean };
  readonly fits: readonly FitAccount[];
};

/** What the result does not say of a fit, and a methods paragraph must. */
export interface FitAccount extends Assumptions {
  readonly model: string;
  readonly sampling: readonly string[];
}

/** `null` if the folder holds none. */
export async function readComparison(folder: string): Promise<SavedComparison | null> {
  const path = joinPath(folder, COMPARISON);
  const text = await explainingFailure(`Cannot read ${path}`, () => readText(path), '');
  return text === null ? null : parse(text);
}

/** A file of that name may be the user's own, such as what `--json` printed. */
function parse(text: string): SavedComparison | null {
  try {
    const saved = JSON.parse(text) as SavedComparison;
    const { formatVersion, choice, request, fits } = saved;
    const isWhole = isObject(choice) && isObject(request) && Array.isArray(fits);
    return formatVersion === FORMAT_VERSION && isWhole ? saved : null;
  } catch {
    return null;
  }
}
