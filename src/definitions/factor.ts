/** Factor analysis of responses that are numbers. */
import { counted } from '../data/phrases.js';
import { confirmatory, exploratory } from '../models/factor/specification.js';
import { stateFactor } from '../models/factor/statement.js';
import { InputError } from '../platform/errors.js';
import { defineModel } from './definition.js';

export const FACTOR = defineModel({
  name: 'factor',
  question: 'Which few factors lie behind some measurements?',
  responses: 'numbers',
  kind: 'test',
  options: ['factors', 'qMatrix'],
  async specify(data, { options: { factors = 1, qMatrix }, signal }) {
    if (qMatrix !== undefined) {
      const { loadQMatrix } = await import('../data/q-matrix.js');
      const { columns, rows } = await loadQMatrix(qMatrix, 'factor', data.items, signal);
      return confirmatory(
        data,
        columns,
        columns.map((_, at) => rows.map((row) => row[at])),
      );
    }
    const { length } = data.items;
    // Ledermann's bound: with more, there would be more parameters than covariances.
    const most = Math.floor((2 * length + 1 - Math.sqrt(8 * length + 1)) / 2);
    if (factors > most)
      throw new InputError(
        `${counted(length, 'item')} cannot identify ${counted(factors, 'factor')}. ` +
          (most > 0 ? `Use --factors ${most} or fewer.` : 'It takes at least 3 items.'),
      );
    return exploratory(data, factors);
  },
  state: stateFactor,
});
