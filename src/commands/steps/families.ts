/** Merges the families that were declared, and those that the responses show decisively. */
import { lookLikeScores } from '../../checks/patterns/pattern.js';
import { mergeFamilies, type Family } from '../../data/families.js';
import type { Responses } from '../../data/responses.js';
import { searchFamilies, weighMembers, type Search } from '../../estimators/families/search.js';
import type { Group } from '../../estimators/families/tree.js';
import { NO_CONSTRAINTS, type GcmConstraints } from '../../models/gcm/constraints.js';
import { familiesOf } from '../../options/families.js';
import type { Input } from '../../options/parse.js';
import { Ids } from '../../options/ids.js';
import { InputError } from '../../platform/errors.js';

const NOTHING_FOUND: Search = { families: [], undecided: null };

/** @throws InputError for an unknown id, or a family that cannot count as one respondent. */
export function settleFamilies(
  data: Responses,
  request: Required<Input>['families'],
  constraints: GcmConstraints = NO_CONSTRAINTS,
): Responses {
  const ids = new Ids('respondent', data.respondents);
  const named = familiesOf(request);
  ids.resolve(named.flat(), '--family');
  const declared = named.map((members) => inOrder(ids.resolve(members, '--family')));
  const cultureOf = (member: number): number | undefined => data.groups?.ofRespondent[member];
  if (declared.some((members) => new Set(members.map(cultureOf)).size > 1))
    throw new InputError('A --family has members in different groups. Give a family for each.');

  const familiesFrom = (groups: readonly Group[]): Family[] =>
    weighMembers(data, groups).map((weights, at) => ({
      members: groups[at],
      weights,
      isDeclared: declared.includes(groups[at]),
    }));
  const merged = declared.length > 0 ? mergeFamilies(data, familiesFrom(declared)) : data;
  const search =
    request.found !== 'unsought' && !data.groups
      ? searchUnlessScored(merged, constraints.known)
      : NOTHING_FOUND;

  // The search took each declared family for its first member.
  const whole = (group: Group): Group =>
    inOrder(group.flatMap((row) => declared.find(([first]) => first === row) ?? row));
  const found = search.families.map(whole);
  const [used, noted] = request.found === 'merged' ? [found, []] : [[], found];
  const all = [...declared.filter(([first]) => !used.flat().includes(first)), ...used].sort(
    (first, second) => first[0] - second[0],
  );

  const { ability, bias, order } = constraints;
  const held = all.flat().find((row) => row in ability || row in bias || order.includes(row));
  if (held !== undefined) {
    const remedy = declared.flat().includes(held)
      ? 'leave them out of --family'
      : 'add --calibrate off';
    throw new InputError(
      `${ids.quoted(held)} shares errors with a family, which counts as one respondent, and so can have no prior or place in an order. ` +
        `Drop those, or ${remedy}.`,
    );
  }
  if (found.length === 0 && search.undecided === null) return merged;
  const undecided = search.undecided && {
    ...search.undecided,
    groups: search.undecided.groups.map(whole),
  };
  return mergeFamilies(data, familiesFrom(all), { noted, undecided });
}

/** In a test, the weak all fail the same hard items, and are no family for that. */
function searchUnlessScored(data: Responses, known: GcmConstraints['known']): Search {
  const search = searchFamilies(data, known);
  const hasFound = search.families.length > 0 || search.undecided !== null;
  return hasFound && lookLikeScores(data) ? NOTHING_FOUND : search;
}

function inOrder(members: readonly number[]): Group {
  return members.toSorted((first, second) => first - second);
}
