/** Flags that commands share. They only parse: the library says which values make sense. */
import { type Command, InvalidArgumentError, Option } from 'commander';

export interface OutputFlags {
  readonly json?: boolean;
  readonly quiet?: boolean;
}

export const RUN = 'a folder that "condorcet fit --out" wrote';
export const FILES = 'responses in CSV, .xlsx, JSON, Parquet, SPSS or DL; - is standard input';

/** `Number` alone would take a blank for 0, and accept `0x10` and `Infinity`. */
const DECIMAL = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;

export function addOptions(command: Command, options: readonly Option[]): void {
  for (const option of options) command.addOption(option);
}

export function addGroup(command: Command, heading: string, options: readonly Option[]): void {
  addOptions(
    command,
    options.map((option) => option.helpGroup(heading)),
  );
}

export function numberOption(flags: string, description: string): Option {
  return new Option(flags, description).argParser((text) => {
    return parseNumber(text, 'Write a number, with no commas or units.');
  });
}

export function listOption(flags: string, description: string): Option {
  return new Option(flags, description).argParser((text) =>
    text.split(',').map((each) => each.trim()),
  );
}

export function numberListOption(flags: string, description: string): Option {
  return new Option(flags, description).argParser((text) =>
    text.split(',').flatMap((each) => {
      const [first, last] =
        /^ *(\d\d?) *(?:[-–:]|\.\.) *(\d\d?) *$/.exec(each)?.slice(1).map(Number) ?? [];
      if (first <= last) return Array.from({ length: last - first + 1 }, (_, at) => first + at);
      return parseNumber(each, 'Write numbers with commas between them, or a range such as 1-4.');
    }),
  );
}

export function seedOption(): Option {
  return new Option('--seed <seed>', 'repeats an earlier run (default: a new one, reported)');
}

export function truthOption(): Option {
  return new Option('--truth <file>', 'true answers (item, answer) to score the key against');
}

export function deviceOption(): Option {
  return new Option('--device <name>', 'part of the name of the GPU to use; join several with +');
}

export function threadsOption(): Option {
  return numberOption('--threads <n>', 'never changes the result (default: all cores)');
}

export function forceOption(): Option {
  return new Option('--force', 'replace a run that is in the folder already');
}

export function timeLimitOption(): Option {
  return numberOption(
    '--time-limit <seconds>',
    'end by then, checks and saving included, and report what there is',
  );
}

export function strictOption(): Option {
  return new Option('--strict', 'exit with status 3 if a fit has not converged');
}

/** Commander parses these into `OutputFlags`. */
export function outputOptions(): Option[] {
  return [
    new Option('--json', 'print the whole result as one JSON document'),
    new Option('--quiet', 'no progress bar or explanations; results and warnings remain'),
  ];
}

/** Splits at commas, except those written `\,`. */
export function addToList(text: string, previous: string[] = []): string[] {
  const entries = text.split(/(?<!\\),/).map((entry) => entry.replaceAll('\\,', ',').trim());
  if (entries.includes('')) throw new InvalidArgumentError('The list has an empty entry.');
  return [...previous, ...entries];
}

export function parseNumber(text: string, remedy: string): number {
  if (!DECIMAL.test(text.trim())) throw new InvalidArgumentError(remedy);
  return Number(text);
}
