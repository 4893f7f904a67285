import { once } from 'node:events';
import { type Command, Option } from 'commander';
import type { WebOptions } from '../../commands/web.js';
import { addOptions, numberOption, outputOptions, type OutputFlags } from '../flags/common.js';
import { present } from '../present.js';

export function addWebCommand(program: Command, signal: AbortSignal): void {
  const command = program
    .command('web')
    .summary('serve the browser app, or write it for a static host')
    .description('Serve the browser app to this machine alone, or write it as one static file.')
    .addHelpText('after', '\nExamples:\n  condorcet web\n  condorcet web --out site')
    .action(async (flags: WebOptions & OutputFlags) => {
      const { url } = await present(
        { ...flags, signal },
        async (options) => (await import('../../commands/web.js')).web(options),
        (result) => [
          {
            kind: 'paragraph',
            text: result.url
              ? `Open ${result.url} in a browser. Ctrl-C stops the server.`
              : `Wrote ${result.out ?? ''}.`,
          },
        ],
      );
      if (url && !signal.aborted) await once(signal, 'abort');
    });
  addOptions(command, [
    numberOption('--port <n>', '0 takes any that is free (default: 8785)'),
    new Option('--out <folder>', 'write index.html there, and serve nothing'),
    new Option('--force', 'replace another index.html'),
    ...outputOptions(),
  ]);
}
