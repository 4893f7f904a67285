import { Option } from 'commander';
import { numberOption } from './flags.js';

/** Commander parses these into `ExtensionOptions` and `MeaningOptions`. */
export function extensionOptions(): Option[] {
  return [
    numberOption('--cultures <k>', 'infer this many cultures, each with its own key (default: 1)'),
    new Option('--group <column>', "the column that names each respondent's culture, if known"),
    ...choiceOptions(),
    new Option('--hierarchical', 'learn the priors of ability, bias and difficulty from the data'),
    new Option('--dont-know <label>', 'the response that means "did not know, and did not guess"'),
  ];
}

export function choiceOptions(): Option[] {
  return [
    new Option('--multiple-choice', 'each different value is a label, up to 32'),
    new Option(
      '--choices <file|seen>',
      'the labels that each item offers: a file (item, label), or "seen" for those that it received (default: all)',
    ),
  ];
}
