/** Takes a model that the user has named just now. Nothing that a saved run holds comes here. */
import { quote } from '../../data/phrases.js';
import type { UserModel } from '../../model/public.js';
import { InputError } from '../../platform/errors.js';
import { importModule } from '../../platform/import-module.js';
import { isObject } from '../../platform/option-rules.js';
import type { Definition } from '../definition.js';
import { defineUserModel } from './definition.js';

const FORM = "model('name', { responses: 'binary' }, (m) => { … })";
const MEMBERS = ['name', 'state', 'responses', 'kind'];

/** @param taken The names of the built-in models. */
export async function loadUserModel(
  choice: string | UserModel,
  taken: readonly string[],
): Promise<Definition> {
  const isFile = typeof choice === 'string';
  const model: unknown = isFile ? (await importModule(choice)).default : choice;
  if (!isModel(model))
    throw new InputError(
      isFile
        ? `${choice} has no model as its default export. End it with: export default ${FORM}.`
        : `--model must be a name, a file, or what condorcet-mcmc/model makes of ${FORM}.`,
    );
  const source = isFile ? choice : `The model ${quote(model.name)}`;
  const unknown = Object.keys(model).find((member) => !MEMBERS.includes(member));
  if (unknown !== undefined)
    throw new InputError(
      `${source}: there is no option ${quote(unknown)}. The options are: responses, kind.`,
    );
  if (taken.includes(model.name))
    throw new InputError(
      `${source}: a built-in model is called ${model.name}. Choose another name.`,
    );
  return defineUserModel(model, source);
}

function isModel(value: unknown): value is UserModel {
  const { name, state } = (isObject(value) ? value : {}) as Partial<Record<string, unknown>>;
  return typeof name === 'string' && typeof state === 'function';
}
