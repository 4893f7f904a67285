import { type Command, InvalidArgumentError, Option } from 'commander';
import { BLANK_MEANINGS, DUPLICATE_RULES, LAYOUTS } from '../../data/options.js';
import { addGroup, addToList } from './common.js';

type Conditions = Record<string, string[]>;

/** Adds the flags that say how to read responses. Commander parses them into `ReadOptions`. */
export function addInputOptions(command: Command): Command {
  const options = [
    new Option(
      '--layout <layout>',
      'a row per respondent, or a row per response (default: detected)',
    ).choices(LAYOUTS),
    new Option('--transpose', 'the rows are items, and the columns respondents'),
    new Option('--header', 'the table starts with column names (default: detected)'),
    new Option('--no-header', 'the table starts with data'),
    new Option('--sheet <sheet>', 'the sheet of a workbook, by name or position'),
    new Option('--id <column>', 'wide: the column that names each row'),
    new Option(
      '--items <columns>',
      'wide: the columns of responses, as names, positions, ranges (Q1:Q20) or globs (Q*)',
    ).argParser(addToList),
    new Option('--count <column>', 'wide: each row stands for this many respondents'),
    new Option('--exclude <ids>', 'respondents to leave out, such as an answer key').argParser(
      addToList,
    ),
    new Option(
      '--include <names>',
      'ids and responses that only look like a key or a code for missing',
    ).argParser(addToList),
    new Option('--where <column=value>', 'keep only these rows; may be repeated').argParser(
      addCondition,
    ),
    new Option(
      '--columns <respondent,item,response>',
      'long: the three columns, by name or position; a+b makes one id of two columns',
    ).argParser(parseColumns),
    new Option('--yes <labels>', 'the values that count as Yes; all others count as No').argParser(
      addToList,
    ),
    new Option('--missing <codes>', 'more codes for a missing response, such as 9,-99').argParser(
      addToList,
    ),
    new Option(
      '--blank-is <meaning>',
      'what a blank cell means; "no" suits checkboxes, and "last" rankings of the top few (default: missing)',
    ).choices(BLANK_MEANINGS),
    new Option(
      '--duplicates <rule>',
      "which to keep of a respondent's several responses to an item (default: first)",
    ).choices(DUPLICATE_RULES),
  ];
  addGroup(command, 'Input:', options);
  return command;
}

function parseColumns(text: string): string[] {
  const columns = addToList(text);
  if (columns.length !== 3)
    throw new InvalidArgumentError('Name three columns, such as worker,task,label or 2,1,3.');
  return columns;
}

function addCondition(text: string, previous: Conditions = {}): Conditions {
  const split = text.indexOf('=');
  if (split < 1) throw new InvalidArgumentError('Write COLUMN=VALUE, such as Finished=True.');
  const column = text.slice(0, split).trim();
  const values = Object.hasOwn(previous, column) ? previous[column] : [];
  return { ...previous, [column]: [...values, text.slice(split + 1)] };
}
