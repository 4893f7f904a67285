import { InputError } from '../errors.js';
import type * as node from '../static-server.js';

export const servePage: typeof node.servePage = () => {
  throw new InputError('A browser cannot serve a page.');
};
