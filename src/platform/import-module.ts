/** Runs a file of the user's own. */
import { stat } from 'node:fs/promises';
import { register } from 'node:module';
import { pathToFileURL } from 'node:url';
import { assetUrl } from './assets.js';
import { InputError, messageOf } from './errors.js';

/** @throws InputError if it cannot be read, or fails. */
export async function importModule(path: string): Promise<{ readonly default?: unknown }> {
  const file = await stat(path).catch(() => null);
  if (!file?.isFile()) throw new InputError(`Cannot read ${path}: there is no such file.`);
  // Node.js keeps a module, or its failure, by its address. So an edit or a second try needs a new one.
  const load = (attempt: number): Promise<object> =>
    import(`${pathToFileURL(path).href}?${file.mtimeMs}-${attempt}`) as Promise<object>;
  try {
    return await load(1).catch((error: unknown) => {
      if (!messageOf(error).startsWith("Cannot find package 'condorcet-mcmc'")) throw error;
      register(assetUrl('dist/src/platform/resolve-package.js'));
      return load(2);
    });
  } catch (error) {
    const remedy = path.endsWith('.mjs')
      ? ''
      : ' It must be a JavaScript module: end its name with .mjs.';
    const isSyntax = error instanceof SyntaxError;
    throw new InputError(
      `${path} failed to load: ${messageOf(error)}${isSyntax ? `. "node ${path}" shows where.${remedy}` : ''}`,
      { cause: error },
    );
  }
}
