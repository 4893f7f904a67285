import { type Command, Option } from 'commander';
import type { ReportOptions } from '../../commands/report.js';
import { addOptions, outputOptions, threadsOption, type OutputFlags } from '../flags/common.js';
import { present } from '../present.js';

const EXAMPLES = `
Examples:
  condorcet report run
  condorcet report run --out findings.html
  condorcet report run --out paper.docx`;

export function addReportCommand(program: Command, signal: AbortSignal): void {
  const command = program
    .command('report')
    .summary("write a saved run's report again")
    .description("Write a saved run's findings, figures and methods as one offline HTML file.")
    .argument('<run>', 'a folder that "condorcet fit --out" or "condorcet compare --out" wrote')

    .addHelpText('after', EXAMPLES)
    .action(async (path: string, flags: ReportOptions & OutputFlags) => {
      await present(
        { ...flags, signal },
        async (options) => (await import('../../commands/report.js')).report(path, options),
        ({ out }) => [{ kind: 'paragraph', text: `Wrote ${out}.` }],
      );
    });
  addOptions(command, [
    new Option(
      '--out <file>',
      'an HTML file; or .docx or .tex, for the methods and tables (default: report.html in the folder)',
    ),
    new Option('--force', "replace a file that is not this run's own unedited report"),
    threadsOption(),
    ...outputOptions(),
  ]);
}
