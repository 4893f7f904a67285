/** The families of models, and the choice among them. */
import type { Responses } from '../../data/responses.js';
import type { AnyModel } from '../../engines/engine.js';
import { createGcmModel, type GcmModel } from '../../models/gcm/model.js';
import { extensionFlags, type ExtensionOptions } from '../../options/extensions.js';
import type { Family } from './family.js';
import { describeFindings } from '../../findings/findings.js';
import { samplerWarnings } from '../../findings/sampler-warnings.js';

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
  extended: async () => (await import('./extended.js')).EXTENDED_FAMILY,
};

export function loadFamily(name: AnyModel['family']): Promise<Family<AnyModel>> {
  return FAMILIES[name]();
}

/** The paper's family wherever it will do, since every engine runs it. */
export function chooseFamily(data: Responses, options: ExtensionOptions): AnyModel['family'] {
  return extensionFlags(data, options).length > 0 ? 'extended' : 'gcm';
}
