/** Questions as surveys word them. The translations are a model's. */
import { readFileSync, writeFileSync } from 'node:fs';

const STEM =
  'Thinking about the last twelve months, and about what people in your village usually say, how far would you agree that ';
const ENDING =
  ' is a cold food that a mother should avoid in the forty days after she has given birth, whatever a nurse at the clinic or her own mother may have told her?';
export const FOODS = ['mango', 'papaya', 'yoghurt', 'rice', 'cucumber', 'coconut'];

/** They differ in one word, far from either end. */
export const GRID = FOODS.map((food) => STEM + food + ENDING);

export const ENDLESS = `Is it true ${'that this question goes on and on, '.repeat(30)}or not?`;

export const JAPANESE =
  '過去十二か月を振り返って、あなたの村の人々が普段話していることを考えると、冷たい食べ物は出産後の母親の体に悪いと思いますか。';
export const THAI =
  'เมื่อนึกถึงช่วงสิบสองเดือนที่ผ่านมาและสิ่งที่คนในหมู่บ้านของคุณมักพูดกันคุณเห็นด้วยหรือไม่ว่าอาหารเย็นไม่ดีต่อแม่หลังคลอด';
export const ARABIC =
  'بالتفكير في الأشهر الـ 12 الماضية وما يقوله الناس في قريتك عادةً، هل توافق على أن الطعام البارد يضر بالأم بعد الولادة (نعم أو لا)؟';
/** It starts in Latin letters, which misleads a browser. */
export const HEBREW =
  'COVID-19 הוא לדעתך מחלה קרה, שאפשר לטפל בה במרק חם ובמנוחה של 14 יום בבית, כפי שאומרים האנשים בכפר שלך?';

export const ACCENTED = ['Le café est-il très chaud?', 'Łódź', 'Straße', 'שָׁלוֹם'];

/** Twelve respondents of one camp and eight of the other, numbered from 1 unless they are named. */
export function writeSurvey(file, questions, { names = [], labels = ['0', '1'] } = {}) {
  const lines = readFileSync('examples/two-camps.csv', 'utf8').trim().split(/\r?\n/);
  const camp = (letter, size) => lines.filter((line) => line.startsWith(letter)).slice(0, size);
  const rows = [...camp('a', 12), ...camp('b', 8)].map((line, index) => [
    names[index] ?? String(index + 1),
    ...line
      .split(',')
      .slice(1, questions.length + 1)
      .map((response) => labels[response]),
  ]);
  const quoted = (text) => `"${text.replaceAll('"', '""')}"`;
  writeFileSync(file, [['id', ...questions], ...rows].map((row) => row.map(quoted)).join('\n'));
}
