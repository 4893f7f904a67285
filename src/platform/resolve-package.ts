/** A hook of Node.js's loader: a file that finds no copy of this package near it gets this one. */
import type { ResolveHook } from 'node:module';

export const resolve: ResolveHook = async (specifier, context, next) => {
  try {
    return await next(specifier, context);
  } catch (error) {
    if (specifier !== 'condorcet-mcmc/model') throw error;
    return next(specifier, { ...context, parentURL: import.meta.url });
  }
};
