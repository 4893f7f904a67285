/** The families of models. All that `fit` and the saved runs know of one is its entry here. */
import type { Responses } from '../data/responses.js';
import type { AnyModel } from '../engines/engine.js';
import { createGcmModel, type GcmModel, type GcmSampler } from '../models/gcm/model.js';
import type { GcmSpecification } from '../models/gcm/specification.js';
import type { Warning } from '../platform/errors.js';
import type { RunState } from '../sampling/run-state.js';
import type { Run } from '../sampling/run.js';
import { extensionFlags, type ExtensionOptions } from './extended/options.js';
import { describeFindings, type Findings } from './findings/findings.js';
import type { ModelOptions } from './options/model.js';
import { samplerWarnings } from './findings/sampler-warnings.js';
import type { ModelSettings } from './settings.js';

export interface ModelRequest {
  /** What every family has: the variant, its priors and its constraints. */
  readonly specification: GcmSpecification;
  readonly options: ModelOptions & ExtensionOptions & { readonly sampler?: GcmSampler };
  readonly seed: string;
}

export interface Family<Model extends AnyModel> {
  /** @throws InputError for options that the family cannot take. */
  specify(data: Responses, request: ModelRequest): ModelSettings;
  /** From what `specify` gave, now or when a saved run began. */
  create(data: Responses, settings: ModelSettings): Model;
  /** A finished run's draws as every output shows them. It may be the same state. */
  arrange(model: Model, state: RunState): RunState;
  findings(model: Model, run: Run): Findings;
  warnings(model: Model, findings: Findings): Warning[];
}

const GCM_FAMILY: Family<GcmModel> = {
  specify: (_, { specification, options: { sampler = 'adaptive' } }) => ({
    family: 'gcm',
    specification,
    sampler,
  }),
  create: (data, { specification, sampler }) => createGcmModel(data, specification, sampler),
  arrange: (_, state) => state,
  findings: describeFindings,
  warnings: samplerWarnings,
};

/** Those beyond the paper's are loaded only when they are used. */
const FAMILIES: { [Model in AnyModel as Model['family']]: () => Promise<Family<Model>> } = {
  gcm: () => Promise.resolve(GCM_FAMILY),
  extended: async () => (await import('./extended/family.js')).EXTENDED_FAMILY,
};

export function loadFamily(name: AnyModel['family']): Promise<Family<AnyModel>> {
  return FAMILIES[name]();
}

/** The paper's family wherever it will do, since every engine runs it. */
export function chooseFamily(data: Responses, options: ExtensionOptions): AnyModel['family'] {
  return extensionFlags(data, options).length > 0 ? 'extended' : 'gcm';
}
