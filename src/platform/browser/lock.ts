/** Only one thread sees its disk, so a folder needs no lock. */
import type * as node from '../lock.js';

const done = (): Promise<void> => Promise.resolve();

export const isLockName: typeof node.isLockName = () => false;

export const lockFolder: typeof node.lockFolder = () =>
  Promise.resolve({ verify: done, release: done });
