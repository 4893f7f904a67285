/** A test's own columns in items.csv and respondents.csv. Other models have none. */
import type { ClassResult } from '../findings/classes/result.js';
import type { DiagnosisItem, DiagnosisResult } from '../findings/diagnosis/result.js';
import type {
  ItemResponseItem,
  ItemResponseRespondent,
  ItemResponseResult,
} from '../findings/item-response/result.js';
import type { ModelResult } from '../findings/result.js';
import type { Column } from '../store/csv.js';

type Item = Partial<ItemResponseItem>;

export function itemFitColumns(result: ModelResult): Column<Item>[] {
  const { test, items, groups } = result as Partial<ItemResponseResult>;
  if (!test) return [];
  const figures: Column<Item>[] = [
    ['mean_score', ({ fit }) => fit?.meanScore ?? null],
    ['correlation', ({ fit }) => fit?.correlation ?? null],
    ['infit', ({ fit }) => fit?.infit ?? null],
    ['outfit', ({ fit }) => fit?.outfit ?? null],
    ['sx2', ({ fit }) => fit?.sx2?.statistic ?? null],
    ['sx2_df', ({ fit }) => fit?.sx2?.df ?? null],
    ['sx2_p_value', ({ fit }) => fit?.sx2?.pValue ?? null],
    ['bands_p_value', ({ fit }) => fit?.bandsPValue ?? null],
  ];
  if (items?.[0].fit?.key)
    figures.push(
      ['key', ({ fit }) => fit?.key ?? null],
      ['likely_key', ({ fit }) => fit?.likelyKey ?? null],
    );
  groups?.forEach((name, group) =>
    figures.push([`dif_shift_${name}`, ({ fit }) => fit?.dif?.shifts[group] ?? null]),
  );
  if (groups) figures.push(['dif_p_value', ({ fit }) => fit?.dif?.pValue ?? null]);
  return figures;
}

export function personFitColumns({
  respondents,
}: ModelResult): Column<Partial<ItemResponseRespondent>>[] {
  if (!('sumScore' in respondents[0])) return [];
  return [
    ['sum_score', ({ sumScore }) => sumScore ?? null],
    ['lz', ({ lz }) => lz ?? null],
  ];
}

/** What is not identified, of all that a row's estimates rest on: the classes, or some skills. */
export function identificationColumns(result: ModelResult): Column<object>[] {
  const { identified, skills = [] } = result as Partial<ClassResult & DiagnosisResult>;
  const lost = skills.filter(({ unidentified }) => unidentified).map(({ id }) => id);
  if (identified === false) return [['not_identified', () => 'classes']];
  const ofRow = ({ skills: own = lost }: Partial<DiagnosisItem>): string =>
    own.filter((id) => lost.includes(id)).join('; ');
  return lost.length > 0 ? [['not_identified', ofRow]] : [];
}
