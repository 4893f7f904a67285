/** Every built-in model, by name. Each is loaded only when it is used. */
import { InputError } from '../platform/errors.js';
import type { Definition } from './definition.js';

const LOADERS: Readonly<Record<string, () => Promise<Definition>>> = {
  gcm3: async () => (await import('./gcm.js')).defineGcm('gcm3'),
  gcm2g: async () => (await import('./gcm.js')).defineGcm('gcm2g'),
  gcm2d: async () => (await import('./gcm.js')).defineGcm('gcm2d'),
  gcm1: async () => (await import('./gcm.js')).defineGcm('gcm1'),
};

export const MODEL_NAMES = Object.keys(LOADERS);

/** @throws InputError if there is no such model. */
export function loadDefinition(name = 'gcm3'): Promise<Definition> {
  if (Object.hasOwn(LOADERS, name)) return LOADERS[name]();
  throw new InputError(
    `--model must be one of ${MODEL_NAMES.join(', ')}, not ${JSON.stringify(name)}.`,
  );
}
