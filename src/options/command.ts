/** Writes a request as a command, or as a call of the library where no flag could carry it. */
import { flagOf, isObject } from '../platform/option-rules.js';
import { shellPath, shellWord } from '../platform/shell.js';
import { OWN_MODEL, type Request } from './request.js';

/** Their flags take lists. Any other option that holds a list or an object has no flag for it. */
const LISTS =
  /^(items|columns|exclude|include|yes|missing|ordinal|covariates|keep|order|fixBias|family|models|cultures|bounds|\w+Prior)$/;

export function hasCommand({ files, options }: Request): boolean {
  const hasFlag = ([name, value]: [string, unknown]): boolean =>
    typeof value !== 'object' ||
    name === 'where' ||
    (LISTS.test(name) && ![value].flat().some(isObject));
  return files !== null && Object.entries(options).every(hasFlag);
}

export function commandOf(verb: string, { files, options }: Request): string {
  return ['condorcet', verb, ...(files ?? []).map(shellPath), flagsOf(options)].join(' ').trim();
}

export function flagsOf(options: Request['options']): string {
  const given = Object.entries(options).filter(([, value]) => value !== undefined);
  return given.flatMap(([name, value]) => wordsOf(name, value).map(shellWord)).join(' ');
}

export function callOf(verb: string, { files, options }: Request): string {
  const source = files === null ? 'responses' : JSON.stringify(files.length > 1 ? files : files[0]);
  const written = JSON.stringify(options).replaceAll(JSON.stringify(OWN_MODEL), 'yourModel');
  return `await ${verb}(${source}, ${written});`;
}

function wordsOf(name: string, value: unknown): string[] {
  const flag = flagOf(name);
  if (name === 'checks' || name === 'header') {
    if (value === false) return [`--no-${name}`];
    if (name === 'checks') return [];
  }
  if (typeof value === 'boolean' && name !== 'dontKnow') return value ? [flag] : [];
  if (name === 'where') {
    return Object.entries(value as object).flatMap(([column, values]) =>
      [values].flat().flatMap((each) => [flag, `${column}=${String(each)}`]),
    );
  }
  if (Array.isArray(value) && value.some(Array.isArray))
    return value.flatMap((list) => wordsOf(name, list));
  if (!Array.isArray(value)) return [flag, String(value)];
  const entries = value.map((each) => String(each).replaceAll(',', String.raw`\,`));
  return entries.length === 0 ? [] : [flag, entries.join()];
}
