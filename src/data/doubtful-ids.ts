import type { Warning } from '../platform/errors.js';
import { quote } from './phrases.js';
import type { Responses } from './responses.js';
import { valueKey } from './values.js';

/** A number with a point or an exponent, a letter beyond ASCII, or a stop at the end. */
const IRREGULAR = /^\d+[.e]|[^ -~]|[.,;]$/i;
const NO_ID = /^(NA|N\/A|n\/a|NaN|nan|null|NULL|#N\/A)$/;

/**
 * Ids are taken as they are written. Where one id stands on many rows, a slip in one of them
 * makes a new respondent or item, so this warns of the slips that can be seen.
 */
export function doubtfulIds(names: Pick<Responses, 'respondents' | 'items'>): Warning[] {
  return (['respondents', 'items'] as const).flatMap((side) => {
    const warnings: Warning[] = [];
    const placeholder = names[side].find((id) => NO_ID.test(id));
    if (placeholder !== undefined)
      warnings.push({
        code: 'missing-id',
        message: `One of the ${side} is ${quote(placeholder)}. If that means unknown, remove its rows.`,
      });
    const twins = findTwins(names[side]);
    if (twins)
      warnings.push({
        code: 'similar-ids',
        message: `${twins.map(quote).join(' and ')} were read as two ${side}. If they are one, spell them alike.`,
      });
    return warnings;
  });
}

function findTwins(ids: readonly string[]): string[] | null {
  const respelled = new Map<string, string>();
  for (const id of ids) {
    const key = IRREGULAR.test(id) ? valueKey(id).replace(/[.,;]$/, '') : id.toLowerCase();
    if (key === id) continue;
    const twin = respelled.get(key);
    if (twin !== undefined) return [twin, id];
    respelled.set(key, id);
  }
  const plain = respelled.size > 0 ? ids.find((id) => respelled.has(id)) : undefined;
  return plain === undefined ? null : [plain, respelled.get(plain) ?? ''];
}
