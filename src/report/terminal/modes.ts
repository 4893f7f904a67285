/** When the chains or starts ended at different answers: which answers, and whose they are. */
import { fixed, probability } from '../../data/figures.js';
import { counted } from '../../data/phrases.js';
import type { ModelFit } from '../../findings/fit.js';
import { MOST_DISPUTED } from '../../findings/mode-differences.js';
import type { ModeContrast } from '../../findings/result.js';
import { CAMP_MEANING, modeItemName, viewModes } from '../../findings/wording/modes.js';
import { clauses } from '../../findings/wording/phrases.js';
import { sortedBy } from '../../math/sorted-by.js';
import { numberColumn, textColumn } from '../columns.js';
import { cutTable } from './layout.js';
import { facts, heading, note, paragraph, type Block } from './page.js';
import { hiddenRows, name, names } from './wording.js';

const MOST_MODES = 4;
const MOST_ITEMS = 30;
const MOST_RESPONDENTS = 10;

export function modesSection(fit: ModelFit): Block[] {
  const view = viewModes(fit);
  if (view === null) return [];
  const { modes, finder, objectiveName, overview } = view;
  const shown = modes.slice(0, MOST_MODES);
  const describe = ({ found, objective }: (typeof modes)[number]): string =>
    clauses(
      counted(found, finder),
      objective !== null && `${objectiveName} ${fixed(objective, 1)}`,
    );
  return [
    heading(`The ${finder}s disagree: ${modes.length} modes`),
    paragraph(overview),
    ...shown.map((mode, index) =>
      facts([`Mode ${index + 1}`, describe(mode)], ['Camp', names(mode.camp)]),
    ),
    ...(modes.length > MOST_MODES ? [paragraph(hiddenRows(modes.length - MOST_MODES))] : []),
    note(CAMP_MEANING),
    ...itemDifferences(shown),
    ...respondentDifferences(shown),
  ];
}

// Every mode lists the same items and respondents, so a row is a place in those lists.

function countListed({ length }: readonly unknown[], noun: string): string {
  return `${length >= MOST_DISPUTED ? 'at least ' : ''}${counted(length, noun)}`;
}

function itemDifferences(modes: readonly ModeContrast[]): Block[] {
  const [{ items: first }] = modes;
  if (first.length === 0) return [];
  const columns = [
    textColumn('Item', (row: number) => modeItemName(first[row])),
    ...modes.map(({ items }, mode) =>
      textColumn(
        `Mode ${mode + 1}`,
        (row: number) => `${name(items[row].answer)} (${probability(items[row].probability)})`,
      ),
    ),
  ];
  return [
    paragraph(
      `The modes differ on ${countListed(first, 'item')}. Each mode's answer, with its probability:`,
    ),
    ...cutTable({ rows: [...first.keys()], columns }, MOST_ITEMS),
  ];
}

function respondentDifferences(modes: readonly ModeContrast[]): Block[] {
  const [{ respondents: first }] = modes;
  if (first.length === 0) return [];
  const gap = (row: number): number => {
    const abilities = modes.map(({ respondents }) => respondents[row].ability);
    return Math.max(...abilities) - Math.min(...abilities);
  };
  const columns = [
    textColumn('Respondent', (row: number) => first[row].id),
    ...modes.map(({ respondents }, mode) =>
      numberColumn(`Mode ${mode + 1}`, (row: number) => respondents[row].ability, 2),
    ),
  ];
  const rows = sortedBy([...first.keys()], (row) => -gap(row));
  return [
    paragraph(
      `They differ on ${countListed(rows, 'respondent')}. Ability in each mode, widest gap first:`,
    ),
    ...cutTable({ rows, columns }, MOST_RESPONDENTS),
  ];
}
