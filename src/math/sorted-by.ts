/** A stable sort, least first. Each key is found once, since a million rows lie scattered in memory. */
export function sortedBy<Row>(rows: readonly Row[], keyOf: (row: Row) => number): Row[] {
  const keys = new Float64Array(rows.length).map((_, at) => keyOf(rows[at]));
  const order = rows.map((_, at) => at).sort((first, second) => keys[first] - keys[second]);
  return order.map((at) => rows[at]);
}
