/** What the cells say of the responses, where the options leave it open. */
import { InputError } from '../../platform/errors.js';
import type { Sheet } from '../formats/sheet.js';
import { isNumber } from '../numbers.js';
import { asChoices, type ReadOptions } from '../options.js';
import { quoteSome } from '../phrases.js';
import type { Responses } from '../responses.js';
import { Census } from '../tables/census.js';
import { Grid } from '../tables/grid.js';
import { rankOf } from '../tables/names.js';
import { ItemNames } from '../tables/orders.js';
import { onCommonScale } from '../wordings.js';
import { AmbiguityError } from './ambiguity.js';

/** The last rows and the first columns are enough to tell. */
const SAMPLE = 100;
/** Fewer columns than this may be background, and fewer wordings may be Yes and No. */
const SEVERAL = 3;

const PLACE =
  /^((rank|choice|place|position|pref(erence)?)\W?_?\d+|\d+(st|nd|rd|th)\b.*|first|second|third)$/i;

function sampleOf(
  sheet: Sheet,
  options: ReadOptions,
): { grid: Grid; census: Census; columns: number[] } {
  const grid = new Grid(sheet);
  const rows = grid.rows.subarray(Math.min(SEVERAL, grid.rows.length >> 1)).slice(-SAMPLE);
  const columns = Array.from({ length: Math.min(grid.width, SAMPLE) }, (_, column) => column);
  return { grid, census: new Census(sheet, rows, options), columns };
}

/**
 * Reads yes/no responses if there are any, and otherwise the wordings of a scale, or decimals.
 * @throws InputError of the reading that the cells favour.
 */
export function readUntold<Read extends { responses: Responses }>(
  sheet: Sheet,
  options: ReadOptions,
  read: (options: ReadOptions) => Read,
): Read {
  const { census, columns } = sampleOf(sheet, options);
  const few = columns.filter((column) => census.isCategorical(column) && !census.isYesNo(column));
  const scale = onCommonScale([...new Set(few.flatMap((column) => census.values(column)))]);
  const worded = few.filter((column) => census.share(column, (key) => scale.has(key)) > 0.5);
  const decimal = columns.filter(
    (column) => census.share(column, isNumber) > 0.5 && census.values(column).some(isDecimal),
  );
  const isOrdinal = scale.size >= SEVERAL && worded.length >= Math.min(decimal.length, SEVERAL);
  const { length } = isOrdinal ? worded : decimal;
  if (length === 0) return read(options);

  const plain = attempt(() => read(options));
  // One or two yes/no columns beside many others are background.
  const items = plain instanceof InputError ? 0 : plain.responses.items.length;
  if (!(plain instanceof InputError) && (items >= SEVERAL || length < SEVERAL * items))
    return plain;
  const other = attempt(() =>
    read(asChoices({ ...options, [isOrdinal ? 'ordinal' : 'continuous']: true })),
  );
  const yesNo = columns.filter((column) => census.isYesNo(column));
  const isFavoured = columns.length <= SEVERAL || length >= Math.max(SEVERAL, yesNo.length + 1);
  const isBorneOut = other instanceof InputError ? isFavoured : bearsOut(other.responses);
  const chosen = isBorneOut ? other : plain;
  if (chosen instanceof InputError) throw chosen;
  return chosen;
}

function attempt<Result>(read: () => Result): Result | InputError {
  try {
    return read();
  } catch (error) {
    if (error instanceof InputError) return error;
    throw error;
  }
}

function isDecimal(key: string): boolean {
  return isNumber(key) && !Number.isInteger(Number(key.replace(',', '.')));
}

/** The wordings or decimals must be the responses, and not times or weights beside them. */
function bearsOut({ labels, byItem: { numbers, starts, count }, source }: Responses): boolean {
  if (!numbers) return labels.length >= SEVERAL && !labels.every(isNumber);
  const isOfItem = (item: number): boolean =>
    !numbers.subarray(starts[item], starts[item + 1]).every(Number.isInteger);
  const { layout, columns, ignoredColumns = [] } = source?.files[0] ?? {};
  if (layout !== 'long') return 2 * [...Array(count).keys()].filter(isOfItem).length > count;
  const isSure =
    ignoredColumns.length === 0 || rankOf('response', columns?.response ?? '') < Infinity;
  return isSure && !numbers.every(Number.isInteger);
}

/** Whether a table holds a rank under each item, or items in order. */
export function formOfRankings(sheet: Sheet, options: ReadOptions): 'ranks' | 'order' {
  if (options.columns || options.layout === 'long' || options.transpose) return 'ranks';
  const { grid, census, columns } = sampleOf(sheet, options);
  const isRank = (key: string): boolean => isNumber(key) && Number(key) <= grid.width;
  const ranks = columns.filter((column) => census.share(column, isRank) > 0.5);
  const names = new ItemNames(census, columns);
  const orders = columns.filter((column) => names.fills(column));
  if (orders.length > 0 && ranks.length < Math.max(SEVERAL, orders.length)) return 'order';

  const header =
    sheet.names ?? [...grid.rows.subarray(0, SEVERAL).keys()].flatMap((row) => grid.namesAt(row));
  const places = header.filter((name) => PLACE.test(name));
  if (
    ranks.length === 0 ||
    2 * places.length <= ranks.length ||
    places.length < 2 ||
    header.includes('ResponseId')
  )
    return 'ranks';
  throw new AmbiguityError(
    `${sheet.file.name}: the numbers under ${quoteSome(places)} could be ranks, or the items themselves`,
    [
      ['each column is an item', { ranked: 'ranks' }],
      ['each column is a place', { ranked: 'order' }],
    ],
  );
}
