/** When the chains settled on different answers: which answers, and whose they are. */
import type { FitResult, Mode } from '../../findings/result.js';
import { counted, grouped } from '../../data/phrases.js';
import { facts, heading, note, paragraph, table, type Block, type Column } from './page.js';
import { clauses, fixed, hiddenRows, name, names, probability } from './wording.js';

const MOST_MODES = 4;
const MOST_ITEMS = 30;
const MOST_RESPONDENTS = 10;

export function modesSection({ convergence }: FitResult): Block[] {
  if (convergence === null || convergence.modes.length < 2) return [];
  const { modes, chains } = convergence;
  const shown = modes.slice(0, MOST_MODES);
  const describe = (mode: Mode): string =>
    clauses(
      `${grouped(mode.chains)} of ${counted(chains, 'chain')}`,
      mode.meanLogPosterior !== null && `mean log posterior ${fixed(mode.meanLogPosterior, 1)}`,
    );
  return [
    heading(`The chains disagree: ${modes.length} modes`),
    paragraph(
      'Groups of chains settled on different answers, called modes. The sections after this one ' +
        'average over them, and that average may describe nobody. A share of chains is not a ' +
        'posterior probability: it shows only how easy a mode is to find.',
    ),
    ...shown.map((mode, index) =>
      facts([`Mode ${index + 1}`, describe(mode)], ['Camp', names(mode.camp)]),
    ),
    ...(modes.length > MOST_MODES ? [paragraph(hiddenRows(modes.length - MOST_MODES))] : []),
    note("A mode's camp is the respondents who are clearly abler in it than in another mode."),
    ...itemDifferences(shown),
    ...respondentDifferences(shown),
  ];
}

function itemDifferences(modes: readonly Mode[]): Block[] {
  const rows = sideBySide(
    modes.map(({ items }) =>
      items.map((item) =>
        item.culture ? { ...item, id: `${item.id} (key ${item.culture})` } : item,
      ),
    ),
  );
  const columns = columnsOf<Mode['items'][number]>(
    'Item',
    modes,
    (item) => `${name(item.answer)} (${probability(item.probability)})`,
  );
  const lead = `The modes differ on ${counted(rows.length, 'item')}. Each mode's answer, with its probability:`;
  return differences(lead, rows, columns, MOST_ITEMS);
}

function respondentDifferences(modes: readonly Mode[]): Block[] {
  const gap = ({ byMode }: Row<{ ability: number }>): number => {
    const abilities = byMode.flatMap((entry) => (entry ? [entry.ability] : []));
    return Math.max(...abilities) - Math.min(...abilities);
  };
  const rows = sideBySide(modes.map(({ respondents }) => respondents));
  const columns = columnsOf<Mode['respondents'][number]>('Respondent', modes, ({ ability }) =>
    fixed(ability, 2),
  );
  const lead = `They differ on ${counted(rows.length, 'respondent')}. Ability in each mode, widest gap first:`;
  return differences(
    lead,
    rows.sort((a, b) => gap(b) - gap(a)),
    columns,
    MOST_RESPONDENTS,
  );
}

/** An item or a respondent, as each mode has it. */
interface Row<Entry> {
  readonly id: string;
  readonly byMode: (Entry | undefined)[];
}

function sideBySide<Entry extends { id: string }>(lists: readonly Entry[][]): Row<Entry>[] {
  const rows = new Map<string, Row<Entry>>();
  for (const [mode, entries] of lists.entries()) {
    for (const entry of entries) {
      const row = rows.get(entry.id) ?? { id: entry.id, byMode: [] };
      row.byMode[mode] = entry;
      rows.set(entry.id, row);
    }
  }
  return [...rows.values()];
}

function columnsOf<Entry>(
  title: string,
  modes: readonly Mode[],
  show: (entry: Entry) => string,
): Column<Row<Entry>>[] {
  return [
    { title, cell: ({ id }) => id },
    ...modes.map((_, mode) => ({
      title: `Mode ${mode + 1}`,
      cell: ({ byMode }: Row<Entry>) => (byMode[mode] ? show(byMode[mode]) : ''),
    })),
  ];
}

function differences<Entry>(
  lead: string,
  rows: readonly Row<Entry>[],
  columns: readonly Column<Row<Entry>>[],
  most: number,
): Block[] {
  if (rows.length === 0) return [];
  const blocks = [paragraph(lead), table(rows.slice(0, most), columns)];
  return rows.length > most ? [...blocks, paragraph(hiddenRows(rows.length - most))] : blocks;
}
