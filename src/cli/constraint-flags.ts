import { InvalidArgumentError, Option } from 'commander';
import { addToList } from './input-options.js';

/** Commander parses these into `ConstraintOptions`. */
export function constraintOptions(): Option[] {
  return [
    new Option('--anchor <item>', "fix this item's difficulty at 0.5").argParser(
      once(String, 'To fix several difficulties, use --priors.'),
    ),
    new Option(
      '--order <ids>',
      'respondents whose abilities are in this order, ablest first',
    ).argParser(once(addToList, 'A fit has one order: list all of its respondents together.')),
    new Option('--fix-bias <ids>', "fix these respondents' biases at 0.5").argParser(addToList),
    new Option(
      '--known <file>',
      'answers (item, answer) that are known, and inform the fit',
    ).argParser(once(String, 'Join the files.')),
    new Option(
      '--priors <file.json>',
      'priors or fixed values by id, as in {"ability": {"ann": [8, 2]}, "bias": {"bob": 0.6}, "difficulty": {"q1": 0.3}, "key": {"q2": 0.9}}',
    ).argParser(once(String, 'Join the files.')),
  ];
}

/** A second use is neither dropped nor joined to the first, since either could be a misreading. */
function once<Value>(
  parse: (text: string) => Value,
  remedy: string,
): (text: string, previous: Value | undefined) => Value {
  return (text, previous) => {
    if (previous !== undefined) throw new InvalidArgumentError(`It is given twice. ${remedy}`);
    return parse(text);
  };
}
