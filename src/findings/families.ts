/** Puts a family's members back in a result, which was of the responses with each family merged. */
import { asGiven } from '../data/families.js';
import { lineLength, type Responses } from '../data/responses.js';
import { majorityOf } from './answer-key.js';
import type { ModelResult } from './result.js';

/** Each member gets their family's estimates. Counts and majorities are of the responses as given. */
export function addFamilies(result: ModelResult, data: Responses): void {
  const { merged = [], noted = [], undecided } = data.families ?? {};
  if (undecided ?? noted.length > 0) accuseOnly(result, noted.flat());
  if (merged.length === 0) return;
  const given = asGiven(data);
  const { respondents, checks, cultures } = result;
  result.data.responses = given.count;
  result.families = merged.map(({ members, isDeclared }) => {
    const family = respondents[members[0]];
    if (checks && !isDeclared && !family.flags.includes('copying')) family.flags.push('copying');
    for (const member of members) {
      respondents[member] = {
        ...structuredClone(family),
        id: given.respondents[member],
        responses: lineLength(given.byRespondent, member),
      };
    }
    return { members: members.map((member) => given.respondents[member]), declared: isDeclared };
  });
  if (cultures) return;
  result.items.forEach((item, index) => {
    item.responses = lineLength(given.byItem, index);
    item.majority = majorityOf(given, index);
  });
}

/** Who else seems to copy depends on the key, and that may be the key of a family that was not merged. */
function accuseOnly({ respondents, checks }: ModelResult, members: readonly number[]): void {
  if (checks === null) return;
  const accused = new Set(members.map((member) => respondents[member].id));
  for (const each of respondents) {
    each.flags = each.flags.filter((flag) => flag !== 'copying');
    if (accused.has(each.id)) each.flags.push('copying');
  }
  for (const pair of checks.pairs?.notable ?? [])
    pair.copying &&= pair.respondents.every((id) => accused.has(id));
}
