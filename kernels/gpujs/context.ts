/**
 * What kernels see. gpu.js compiles each from its source text, so a kernel can use only its
 * arguments, `this` and `Math`. docs/gpujs.md explains the idioms.
 */

/** `[plane][unit][chain]`, where a unit is a respondent or an item. */
export type Planes = readonly (readonly (readonly number[])[])[];

/** One plane, indexed by `unit × chains + chain`: the quickest form for an inner loop to read. */
export type Plane = readonly number[];

export interface KernelContext<Constants> {
  /** `x` is the chain, so that neighbouring threads and SIMD lanes follow the same responses. */
  readonly thread: { readonly x: number; readonly y: number };
  /** `x` is the number of chains. */
  readonly output: { readonly x: number };
  readonly constants: Constants;
}

/** One thread for each chain and segment (`thread.y`) of a row or column. */
export type LineContext = KernelContext<{
  /** For each segment: its line, then where in `others` each label begins, then where it ends. */
  readonly segments: readonly (readonly number[])[];
  /** For each response, its index on the other side. */
  readonly others: readonly number[];
  /** A power of two. A product that passes 1 is multiplied by it, and its exponent goes up by 1. */
  readonly shrink: number;
  /** What one step of such an exponent adds to the product's logarithm. */
  readonly logStep: number;
}>;

/** One thread for each chain and response (`thread.y`). */
export type CellContext = KernelContext<{
  /** For each response: its respondent, item and label. */
  readonly cells: readonly (readonly number[])[];
}>;
