import { Option } from 'commander';
import { addToList } from './input-options.js';

/** Commander parses these into `ConstraintOptions`. */
export function constraintOptions(): Option[] {
  return [
    new Option('--anchor <item>', "fix this item's difficulty at 0.5"),
    new Option(
      '--order <ids>',
      'respondents whose abilities are in this order, ablest first',
    ).argParser(addToList),
    new Option('--fix-bias <ids>', "fix these respondents' biases at 0.5").argParser(addToList),
    new Option('--known <file>', 'answers (item, answer) that are known, and inform the fit'),
    new Option(
      '--priors <file.json>',
      'priors or fixed values by id, as in {"ability": {"ann": [8, 2]}, "bias": {"bob": 0.6}, "difficulty": {"q1": 0.3}, "key": {"q2": 0.9}}',
    ),
  ];
}
