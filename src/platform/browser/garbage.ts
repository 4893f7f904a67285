import type * as node from '../garbage.js';

/** A page cannot ask for it. */
export const collectGarbage: typeof node.collectGarbage = () => Promise.resolve();
