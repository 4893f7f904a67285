/** The headers of several rows that survey tools write. */
import { type Grid, type Header, TOP_ROWS } from './table.js';

export function isSurveyHeader({ kind }: Header): boolean {
  return kind === 'qualtrics' || kind === 'surveymonkey';
}

export function findSurveyHeader(grid: Grid): Header | null {
  const { sheet, rows } = grid;
  for (let index = 0; index < Math.min(rows.length, TOP_ROWS) - 1; index++) {
    const [first, second] = [0, 1].map((column) => sheet.text(rows[index], column));
    if (index >= 2 && /^\{["']ImportId["']:/.test(first)) {
      const texts = grid.namesAt(index - 1);
      const isQuestion = grid.namesAt(index).map((id) => /ImportId["']:\s*["'](\d+_)?QID/.test(id));
      return {
        ...grid.headerAt(index - 2),
        kind: 'qualtrics',
        texts,
        start: index + 1,
        ...(isQuestion.includes(true) && { isQuestion }),
      };
    }
    const isSurveyMonkey = /^respondent ?id$/i.test(first) && /^collector ?id$/i.test(second);
    if (isSurveyMonkey && sheet.text(rows[index + 1], 0) === '') {
      const names = surveyMonkeyNames(grid.namesAt(index), grid.namesAt(index + 1));
      return { kind: 'surveymonkey', names, texts: names, start: index + 2 };
    }
  }
  return null;
}

/** A question stands once, above the first of its parts. A lone part is just "Response". */
function surveyMonkeyNames(questions: string[], parts: string[]): string[] {
  let question = '';
  return parts.map((part, column) => {
    if (!questions[column] && !part) return '';
    question = questions[column] || question;
    return /^((Open-Ended )?Response)?$/.test(part) ? question : `${question} - ${part}`;
  });
}
