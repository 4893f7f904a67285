/** What the page asks of its worker, which runs the library. Each job has a worker to itself. */
import type { InspectResult } from '../commands/inspect.js';
import type { ModelsResult } from '../commands/models.js';
import type { Alternative } from '../data/reading/ambiguity.js';
import type { Call } from '../findings/fit.js';
import type { Progress } from '../options/fit.js';

export type Options = Readonly<Record<string, unknown>>;

export type ListedModel = ModelsResult['models'][number];

/** What a command would be given. Options name files as they would on a disk. */
export interface Study {
  readonly responses: readonly File[];
  /** Such as a key. */
  readonly attachments: readonly File[];
  readonly options: Options;
}

export type Folder = readonly (readonly [path: string, file: Blob])[];

/** A finished fit or comparison. */
export interface Outcome {
  readonly kind: 'fit' | 'comparison';
  readonly title: string;
  readonly dataName: string;
  readonly verdict: string;
  readonly isUsable: boolean;
  readonly next: { readonly advice: string | null; readonly call: Call | undefined } | null;
  /** What ran it, and for how long. */
  readonly account: string;
  /** `null` if no command could repeat it. */
  readonly command: string | null;
  /** What `--out` wrote. */
  readonly folder: Folder;
  /** `null` for a run that was made elsewhere. */
  readonly study: Study | null;
}

export interface Jobs {
  models(): Promise<ListedModel[]>;
  simulate(name: string, options: Options): Promise<File>;
  inspect(study: Study): Promise<InspectResult>;
  /** The first rows as they stand, for a file that cannot be read as it is. */
  glance(file: File): Promise<string[][]>;
  fit(study: Study): Promise<Outcome>;
  compare(study: Study): Promise<Outcome>;
  compareRuns(runs: readonly Outcome[]): Promise<Outcome>;
  /** @param files A zip archive, or the files of a folder. */
  open(files: readonly File[]): Promise<Outcome>;
  pack(name: string, folder: Folder): Promise<Blob>;
}

export type Advance = Pick<Progress, 'fraction'> &
  Partial<Omit<Progress, 'phase'>> & { readonly phase: Progress['phase'] | 'predicting' };

export interface Failure {
  readonly message: string;
  /** The readings between which the user must choose, if that is the trouble. */
  readonly alternatives?: readonly Alternative[];
  /** What does the job outside a browser, if it is too large for one. */
  readonly command?: string;
}

export type Order = { readonly job: keyof Jobs; readonly values: readonly unknown[] } | 'stop';

export type News =
  { readonly advance: Advance } | { readonly value: unknown } | { readonly failure: Failure };
