/** Every built-in model, by name. Each is loaded only when it is used. */
import { kindOf, type Responses } from '../data/responses.js';
import { InputError } from '../platform/errors.js';
import type { Definition } from './definition.js';
import type { Specification } from '../models/model.js';
import type { ModelChoice } from '../options/model.js';
import type { StoredUserModel } from '../store/schema.js';

const LOADERS: Readonly<Record<string, () => Promise<Definition>>> = {
  gcm3: async () => (await import('./gcm.js')).defineGcm('gcm3'),
  gcm2g: async () => (await import('./gcm.js')).defineGcm('gcm2g'),
  gcm2d: async () => (await import('./gcm.js')).defineGcm('gcm2d'),
  gcm1: async () => (await import('./gcm.js')).defineGcm('gcm1'),
  'dawid-skene': async () => (await import('./dawid-skene.js')).default,
  ltrm: async () => (await import('./ratings.js')).defineRatings('ltrm'),
  crm: async () => (await import('./ratings.js')).defineRatings('crm'),
  ranking: async () => (await import('./ratings.js')).defineRatings('ranking'),
  rasch: async () => (await import('./item-response.js')).defineItemResponse('rasch'),
  '2pl': async () => (await import('./item-response.js')).defineItemResponse('2pl'),
  '3pl': async () => (await import('./item-response.js')).defineItemResponse('3pl'),
  graded: async () => (await import('./item-response.js')).defineItemResponse('graded'),
  gpcm: async () => (await import('./item-response.js')).defineItemResponse('gpcm'),
  factor: async () => (await import('./factor.js')).FACTOR,
  'latent-class': async () => (await import('./classes.js')).LATENT_CLASS,
  gom: async () => (await import('./classes.js')).GOM,
  dina: async () => (await import('./diagnosis.js')).defineDiagnosis('dina'),
  dino: async () => (await import('./diagnosis.js')).defineDiagnosis('dino'),
  nida: async () => (await import('./diagnosis.js')).defineDiagnosis('nida'),
  rrum: async () => (await import('./diagnosis.js')).defineDiagnosis('rrum'),
};

export const MODEL_NAMES = Object.keys(LOADERS);

/** The model that is fitted where none is named. */
export function usualModel(responses: Responses): string {
  const models = {
    binary: 'gcm3',
    labels: 'gcm3',
    levels: 'ltrm',
    numbers: 'crm',
    ranks: 'ranking',
  };
  return models[kindOf(responses)];
}

/** @throws InputError if there is no such built-in model. */
export function loadDefinition(name = 'gcm3'): Promise<Definition> {
  if (Object.hasOwn(LOADERS, name)) return LOADERS[name]();
  throw new InputError(
    `--model must be one of ${MODEL_NAMES.join(', ')}, or a file such as ./mine.mjs, not ${JSON.stringify(name)}.`,
  );
}

/** Whether it is meant as the name of one. A file's name has a dot or a slash. */
export function isBuiltIn(choice: unknown): boolean {
  return typeof choice === 'string' && !/[./\\]/.test(choice);
}

/** The model that an option names. Only this runs a user's code, so give it nothing that was saved. */
export async function chooseDefinition(choice?: ModelChoice): Promise<Definition> {
  if (choice === undefined || isBuiltIn(choice))
    return loadDefinition(choice as string | undefined);
  return (await import('./user/load.js')).loadUserModel(choice, MODEL_NAMES);
}

/** The model of a fit, or of a saved run. */
export async function definitionOf(specification: Specification): Promise<Definition> {
  if (!('graph' in specification)) return loadDefinition(specification.name);
  return (await import('./user/definition.js')).defineStoredModel(specification as StoredUserModel);
}
