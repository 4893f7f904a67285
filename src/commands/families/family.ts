/** All that `fit` and the saved runs know of a family of models. */
import type { Responses } from '../../data/responses.js';
import type { AnyModel } from '../../engines/engine.js';
import type { Interpreter } from '../../findings/assemble.js';
import type { GcmSampler } from '../../models/gcm/model.js';
import type { GcmSpecification } from '../../models/gcm/specification.js';
import type { ExtensionOptions } from '../../options/extensions.js';
import type { ModelOptions } from '../../options/model.js';
import type { ModelSettings } from '../../options/settings.js';
import type { RunState } from '../../sampling/run-state.js';

export interface ModelRequest {
  /** What every family has: the variant, its priors and its constraints. */
  readonly specification: GcmSpecification;
  readonly options: ModelOptions & ExtensionOptions & { readonly sampler?: GcmSampler };
  readonly seed: string;
}

export interface Family<Model extends AnyModel> extends Interpreter<Model> {
  /** @throws InputError for options that the family cannot take. */
  specify(data: Responses, request: ModelRequest): ModelSettings;
  /** From what `specify` gave, now or when a saved run began. */
  create(data: Responses, settings: ModelSettings): Model;
  /** A finished run's draws as every output shows them. It may be the same state. */
  arrange(model: Model, state: RunState): RunState;
}
