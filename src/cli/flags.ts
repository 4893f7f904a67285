/** Flags that commands share. They only parse: the library says which values make sense. */
import { type Command, InvalidArgumentError, Option } from 'commander';

export interface OutputFlags {
  readonly json?: boolean;
  readonly quiet?: boolean;
}

/** `Number` alone would take a blank for 0, and accept `0x10` and `Infinity`. */
const DECIMAL = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;

export function addGroup(command: Command, heading: string, options: readonly Option[]): void {
  for (const option of options) command.addOption(option.helpGroup(heading));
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
    text.split(',').map((each) => parseNumber(each, 'Write numbers with commas between them.')),
  );
}

export function seedOption(): Option {
  return new Option('--seed <seed>', 'repeats an earlier run (default: a new one, reported)');
}

export function jsonOption(): Option {
  return new Option('--json', 'print the whole result as one JSON document');
}

/** Commander parses these into `ModelOptions`. */
export function modelOptions(baseRateHelp: string): Option[] {
  const prior = (parameter: string, of: string): Option =>
    new Option(`--${parameter}-prior <a,b>`, `Beta prior of ${of} (default: 1,1)`).argParser(
      (text) => text.split(',').map((shape) => parseNumber(shape, 'Write two numbers, as in 2,2.')),
    );
  return [
    new Option(
      '--model <model>',
      'gcm3; or, with a parameter fixed at 0.5, gcm2g (bias), gcm2d (difficulty) or gcm1 (both) (default: gcm3)',
    ),
    new Option('--base-rate <learn|p>', baseRateHelp).argParser((text) =>
      text === 'learn' ? text : parseNumber(text, 'Write "learn", or a number such as 0.5.'),
    ),
    prior('base-rate', 'the base rate'),
    prior('ability', 'each ability'),
    prior('bias', 'each bias'),
    prior('difficulty', 'each difficulty'),
  ];
}

function parseNumber(text: string, remedy: string): number {
  if (!DECIMAL.test(text.trim())) throw new InvalidArgumentError(remedy);
  return Number(text);
}
