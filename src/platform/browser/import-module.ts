import { InputError } from '../errors.js';
import type * as node from '../import-module.js';

export const importModule: typeof node.importModule = (path) => {
  throw new InputError(`A browser cannot load ${path}. Import the model, and give it as --model.`);
};
