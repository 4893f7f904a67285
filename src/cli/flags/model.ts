/** The flags that say which model is meant. */
import { InvalidArgumentError, Option } from 'commander';
import { RANKING_FORMS } from '../../data/options.js';
import { addToList, numberOption, parseNumber } from './common.js';

/** Commander parses these into `ModelOptions`. */
export function modelOptions(baseRateHelp: string): Option[] {
  const prior = (parameter: string, of: string): Option =>
    pairOption(`--${parameter}-prior <a,b>`, `Beta prior of ${of} (default: 1,1)`);
  return [
    new Option(
      '--model <model>',
      'one that "condorcet models" lists, or a file of your own, such as ./mine.mjs (default: gcm3)',
    ),
    new Option('--base-rate <learn|p>', baseRateHelp).argParser((text) =>
      text === 'learn' ? text : parseNumber(text, 'Write "learn", or a number such as 0.5.'),
    ),
    prior('base-rate', 'the base rate'),
    prior('ability', 'each ability'),
    prior('bias', 'each bias'),
    pairOption(
      '--difficulty-prior <a,b>',
      'Beta prior of each difficulty (default: 1,1); for rasch, a normal one: mean,sd (default: 0,3)',
    ),
  ];
}

function pairOption(flags: string, help: string): Option {
  return new Option(flags, help).argParser((text) =>
    text.split(',').map((each) => parseNumber(each, 'Write two numbers, as in 2,2.')),
  );
}

/** Commander parses these into `ItemResponseOptions`. */
export function itemResponseOptions(): Option[] {
  return [
    pairOption(
      '--discrimination-prior <mean,sd>',
      'normal prior of each discrimination (default: 0,2; for 3pl, 1,1)',
    ),
    pairOption(
      '--intercept-prior <mean,sd>',
      "normal prior of an item's log odds at an ability of 0 (default: 0,3)",
    ),
    pairOption(
      '--guessing-prior <a,b>',
      "Beta prior of each item's guessing (default: 5,17; for dina, dino and nida, 2,8)",
    ),
    pairOption(
      '--slip-prior <a,b>',
      'Beta prior of each slip, as a share of 1 − guess (default: 2,6)',
    ),
    numberOption('--classes <k>', 'how many classes, for latent-class and gom (default: 2)'),
    numberOption('--profile-prior <a>', "Dirichlet prior of each class's responses (default: 1)"),
    numberOption('--share-prior <a>', "Dirichlet prior of the classes' shares (default: 1)"),
    numberOption('--factors <k>', 'how many factors to find (default: 1)'),
    new Option(
      '--rotation <name>',
      'varimax, or oblimin for correlated factors (default: varimax)',
    ),
    new Option(
      '--q-matrix <file>',
      'a row for each item, with a 1 under each skill or factor that it has',
    ),
  ];
}

/** Commander parses these into `ExtensionOptions` and `MeaningOptions`. */
export function extensionOptions(): Option[] {
  return [
    numberOption('--cultures <k>', 'infer this many cultures, each with its own key (default: 1)'),
    ...meaningOptions(),
    new Option('--hierarchical', 'learn the priors of ability, bias and difficulty from the data'),
    boundsOption('those that the responses show'),
  ];
}

export function boundsOption(usual: string): Option {
  return new Option(
    '--bounds <low,high|none>',
    `for crm: a slider's ends (default: ${usual})`,
  ).argParser((text) =>
    text === 'none'
      ? text
      : text
          .split(',')
          .map((end) => parseNumber(end, 'Write two numbers, as in 0,100, or "none".')),
  );
}

export function meaningOptions(): Option[] {
  return [
    new Option(
      '--group <column>',
      "the column that names each respondent's culture or group, if known",
    ),
    ...choiceOptions(),
    new Option(
      '--key <file>',
      "a test's right answers (item, answer): each choice is first marked right or wrong",
    ).argParser(once(String, 'Join the files.')),
    ...scaleOptions(),
    new Option(
      '--covariates <columns>',
      'regress ability on these numbers and categories; sex=female names the category to compare with',
    ).argParser(addToList),
    keepOption(),
    new Option('--dont-know <label>', 'the response that means "did not know, and did not guess"'),
  ];
}

export function scaleOptions(): Option[] {
  return [
    new Option(
      '--ordinal [levels]',
      'the responses are levels: numbers, a usual wording, or these, lowest first',
    ).argParser(addToList),
    new Option('--continuous', 'the responses are numbers, with either decimal mark'),
    new Option(
      '--ranked [form]',
      'the responses are rankings: a rank under each item, or items in order (default: detected)',
    ).choices(RANKING_FORMS),
  ];
}

export function keepOption(): Option {
  return new Option(
    '--keep <columns>',
    'carry these columns into the table of respondents',
  ).argParser(addToList);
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

/** Commander parses these into `ConstraintOptions` and `FamilyOptions`. */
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
      '--family <ids>',
      'respondents who share their errors, and so count as one; repeat it for each family',
    ).argParser((text, earlier?: string[][]) => [...(earlier ?? []), addToList(text)]),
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
