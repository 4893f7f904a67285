import type { ModelsResult } from '../../commands/models.js';
import { facts, heading, note, type Block, type Fact } from '../../report/terminal/page.js';

const KINDS = {
  consensus: 'When nobody has the answer key',
  test: 'When the responses come scored',
};

const RESPONSES = {
  binary: 'Two labels, such as yes and no',
  labels: 'Any labels',
  levels: 'Levels in order',
  numbers: 'Numbers',
  ranks: 'Rankings',
};

export function summarizeModels({ models }: ModelsResult): Block[] {
  const sections = Object.entries(KINDS).flatMap(([kind, title]) => {
    const own = models.filter((model) => model.kind === kind);
    const width = Math.max(...own.map(({ name }) => name.length));
    const entries = own.map(({ name, question, responses, methods, options }) => {
      const more =
        responses === 'binary' && options.includes('multipleChoice') ? ', or multiple choice' : '';
      const data: Fact = ['', `${RESPONSES[responses]}${more}. By ${methods.join(', ')}.`];
      return facts([name.padEnd(width), question], data);
    });
    return own.length > 0 ? [heading(title), ...entries] : [];
  });
  return [
    ...sections,
    note('Fit one with "condorcet fit FILE --model NAME", or your own with --model ./mine.mjs.'),
  ];
}
