import { InputError } from '../errors.js';
import type * as node from '../subprocess.js';

export const runInProcess: typeof node.runInProcess = () => {
  throw new InputError(
    '--full runs each step in a process, which a browser cannot start. Drop it.',
  );
};

export const createInProcess: typeof node.createInProcess = () => {
  throw new InputError('A browser gives one GPU. Drop --device.');
};
