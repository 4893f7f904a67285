/** A stable sort, least first. Each key is found once, since a million rows lie scattered in memory. */
export function sortedBy<Row>(rows: readonly Row[], keyOf: (row: Row) => number): Row[] {
  const keys = new Float64Array(rows.length).map((_, at) => keyOf(rows[at]) || 0);
  // Numbers alone sort without a call for each comparison. A row then takes the first free place of its key.
  const sorted = keys.toSorted();
  const [taken, order] = [0, 1].map(() => new Uint32Array(rows.length));
  keys.forEach((key, at) => {
    let first = 0;
    for (let end = sorted.length; first < end;) {
      const middle = (first + end) >> 1;
      if (sorted[middle] < key) first = middle + 1;
      else end = middle;
    }
    order[first + taken[first]++] = at;
  });
  return rows.map((_, at) => rows[order[at]]);
}
