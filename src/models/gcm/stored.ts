/** This model's specification in a saved run. It is frozen, by the rules of store/schema.ts. */
export interface StoredGcm {
  readonly name: 'gcm3' | 'gcm2g' | 'gcm2d' | 'gcm1';
  readonly priors: Readonly<Record<'ability' | 'bias' | 'difficulty' | 'baseRate', Beta>>;
  readonly fixedBaseRate: number | null;
  readonly isSteadied?: boolean;
  readonly isDoubted?: boolean;
  readonly constraints?: {
    /** A prior of a unit's own, or the value that it is fixed at. */
    readonly ability: ByIndex<Beta | number>;
    readonly bias: ByIndex<Beta | number>;
    readonly difficulty: ByIndex<Beta | number>;
    readonly keyPriors: ByIndex<number>;
    readonly known: ByIndex<number>;
    readonly order: readonly number[];
  };
  /** Only a model that goes beyond the paper's has these. */
  readonly cultures?: number;
  readonly multipleChoice?: boolean;
  readonly hierarchical?: boolean;
  readonly isCorrelated?: boolean;
  readonly biasShapes?: readonly number[];
  /** `[culture][respondent]` */
  readonly pivot?: readonly number[];
}

type Beta = Readonly<Record<'alpha' | 'beta', number>>;

/** By a respondent's or an item's index, from 0. */
type ByIndex<Value> = Readonly<Partial<Record<number, Value>>>;
