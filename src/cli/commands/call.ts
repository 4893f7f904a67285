import type { Command } from 'commander';

export function addCallCommand(program: Command, signal: AbortSignal): void {
  program
    .command('call')
    .summary('call a function of the library from another language')
    .description(
      'Read one call as a line of JSON, and answer in lines of JSON. Closing the input stops it.',
    )
    .addHelpText(
      'after',
      `\nExample of a line:\n  {"name": "fit", "arguments": ["answers.csv", {"seed": 1}]}`,
    )
    .action(async () => (await import('../call.js')).answerCall(signal));
}
