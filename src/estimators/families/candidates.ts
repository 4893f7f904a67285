/** Groups who agree more among themselves than with anyone else: average linkage on Cohen's kappa. */
import { forEachInLine, labelCount, lineLength, type Responses } from '../../data/responses.js';
import type { Group } from './tree.js';

/** Fewer responses than this cannot show a family decisively. */
const FEWEST_RESPONSES = 15;

/** The busiest respondents are searched, so that the work grows no faster than the responses. */
const MOST = { respondents: 1000, meetingsPerResponse: 200 };

/** Two who each repeat an answer half the time agree this much. Looser groups are no near-copies. */
const LEAST_KAPPA = 0.25;

/** Pairs that share few items agree by luck, so each starts with this many at chance. */
const SHRINKAGE = 10;

/** In standard errors: how much closer a group must be than its nearest outsider. */
const LEAST_GAP = 1.5;

interface Cluster {
  readonly members: Group;
  /** At which its two parts joined, and the evidence behind that. */
  readonly kappa: number;
  readonly room: number;
}

/** For each pair, their matches beyond chance, and the most that there could have been. */
interface Agreement {
  readonly excess: Float32Array[];
  readonly room: Float32Array[];
}

/** Those that stand out most come first. One may lie within another. */
export function findCandidates(data: Responses): Group[] {
  const searched = chooseSearched(data);
  const { excess, room } = agreementOf(data, searched);
  const clusters = new Map<number, Cluster>(
    searched.map((respondent, row) => [row, { members: [respondent], kappa: 0, room: 0 }]),
  );
  const kappaOf = (row: number, other: number): number =>
    excess[row][other] / (room[row][other] + SHRINKAGE);
  const nearestTo = (row: number): number => {
    let nearest = row;
    for (const other of clusters.keys())
      if (other !== row && kappaOf(row, other) > kappaOf(row, nearest)) nearest = other;
    return nearest;
  };

  const found: { members: Group; gap: number }[] = [];
  const close = ({ members, kappa, room: own }: Cluster, outside: number): void => {
    const unshrunk = (kappa * (own + SHRINKAGE)) / own;
    const error = Math.sqrt((1 - unshrunk ** 2 + 1 / own) / own);
    if (members.length > 1) found.push({ members, gap: (kappa - outside) / error });
  };
  const nearest = searched.map((_, row) => nearestTo(row));
  for (;;) {
    let [row, kappa] = [-1, LEAST_KAPPA];
    for (const each of clusters.keys())
      if (kappaOf(each, nearest[each]) > kappa) [row, kappa] = [each, kappaOf(each, nearest[each])];
    if (row < 0) break;
    const other = nearest[row];
    const parts = [row, other].map((each) => clusters.get(each) as Cluster);
    for (const part of parts) close(part, kappa);
    const members = parts.flatMap((part) => part.members);
    clusters.set(row, { members, kappa, room: room[row][other] });
    clusters.delete(other);
    for (const sums of [excess, room])
      for (const each of clusters.keys())
        if (each !== row) sums[each][row] = sums[row][each] += sums[other][each];
    for (const each of clusters.keys()) {
      if (each === row || [row, other].includes(nearest[each])) nearest[each] = nearestTo(each);
      else if (kappaOf(each, row) > kappaOf(each, nearest[each])) nearest[each] = row;
    }
  }
  for (const [row, cluster] of clusters) close(cluster, kappaOf(row, nearest[row]));

  return found
    .filter(({ members, gap }) => gap > LEAST_GAP && members.length < data.respondents.length - 1)
    .sort((left, right) => right.gap - left.gap)
    .map(({ members }) => members.toSorted((first, second) => first - second));
}

function chooseSearched({ byRespondent, byItem, count }: Responses): number[] {
  const lengthOf = (respondent: number): number => lineLength(byRespondent, respondent);
  const present = new Uint32Array(byItem.count);
  let meetings = 0;
  return Array.from({ length: byRespondent.count }, (_, respondent) => respondent)
    .filter((respondent) => lengthOf(respondent) >= FEWEST_RESPONSES)
    .sort((first, second) => lengthOf(second) - lengthOf(first))
    .slice(0, MOST.respondents)
    .filter((respondent) => {
      forEachInLine(byRespondent, respondent, (item) => (meetings += present[item]++));
      return meetings <= MOST.meetingsPerResponse * count;
    });
}

function agreementOf({ byRespondent, byItem, labels }: Responses, searched: Group): Agreement {
  const [excess, room] = [0, 1].map(() => searched.map(() => new Float32Array(searched.length)));
  const rowOf = new Int32Array(byRespondent.count).fill(-1);
  searched.forEach((respondent, row) => (rowOf[respondent] = row));

  // First the matches and the shared items, each on one side of the diagonal or the other.
  const [rows, given] = [[], []] as number[][];
  for (let item = 0; item < byItem.count; item++) {
    rows.length = given.length = 0;
    forEachInLine(byItem, item, (respondent, label) => {
      const row = rowOf[respondent];
      if (row < 0 || label >= labels.length) return;
      const [matches, shared] = [excess[row], room[row]];
      for (let at = 0; at < rows.length; at++) {
        shared[rows[at]]++;
        if (given[at] === label) matches[rows[at]]++;
      }
      rows.push(row);
      given.push(label);
    });
  }

  const shares = searched.map((respondent) =>
    labels.map(
      (_, label) =>
        labelCount(byRespondent, respondent, label) / lineLength(byRespondent, respondent),
    ),
  );
  shares.forEach((own, row) => {
    excess[row][row] = room[row][row] = 0;
    for (let other = 0; other < row; other++) {
      const shared = room[row][other] + room[other][row];
      if (shared === 0) continue;
      const byChance = shared * own.reduce((sum, share, at) => sum + share * shares[other][at], 0);
      excess[row][other] = excess[other][row] += excess[row][other] - byChance;
      room[row][other] = room[other][row] = shared - byChance;
    }
  });
  return { excess, room };
}
