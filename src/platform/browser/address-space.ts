/** A browser has no `ulimit -v`. */
import type * as node from '../address-space.js';

export const threadsThatFit: typeof node.threadsThatFit = (wanted) => Math.max(1, wanted);

export const missingNodeFlags: typeof node.missingNodeFlags = () => [];

export const beyondThreadMemory: typeof node.beyondThreadMemory = () =>
  'The job does not fit in the memory that the browser gives a thread. Use fewer --chains, or the command.';
