/**
 * Keeps some units' values descending. A point's coordinates are sorted into their slots, so a chain
 * reflects where two would cross. The mode is that of the gaps' logarithms, and so has no ties.
 */
export class Order {
  /** The coordinates that are in the order, and their slots, from the top. */
  private readonly coordinates: number[];
  private readonly freeSlots: number[];

  constructor(
    private readonly slots: readonly number[],
    places: Uint32Array,
  ) {
    const coordinateAt = new Map([...places].map((slot, coordinate) => [slot, coordinate]));
    this.freeSlots = slots.filter((slot) => coordinateAt.has(slot));
    this.coordinates = this.freeSlots.map((slot) => coordinateAt.get(slot) as number);
  }

  /** @returns The slot of each coordinate. */
  sort(places: Uint32Array, point: Float64Array): Uint32Array {
    const sorted = places.slice();
    this.coordinates
      .toSorted((first, second) => point[second] - point[first])
      .forEach((coordinate, rank) => (sorted[coordinate] = this.freeSlots[rank]));
    return sorted;
  }

  /** @returns `weight` × Σ log(gap), whose slopes it adds to the prior's; NaN if a fixed unit is passed. */
  addBarrier(
    weight: number,
    values: Float64Array,
    slopes: Float64Array,
    curvatures: Float64Array,
  ): number {
    let sum = 0;
    for (let rank = 1; rank < this.slots.length; rank++) {
      const [above, below] = [this.slots[rank - 1], this.slots[rank]];
      if (!this.freeSlots.includes(above) && !this.freeSlots.includes(below)) continue;
      const gap = values[above] - values[below];
      sum += weight * Math.log(gap);
      slopes[above] += weight / gap;
      slopes[below] -= weight / gap;
      curvatures[above] -= weight / gap ** 2;
      curvatures[below] -= weight / gap ** 2;
    }
    return sum;
  }
}
