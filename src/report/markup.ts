/** HTML in which text cannot become markup, because whatever is put into a template is escaped. */
import { withoutStrayMarks } from '../findings/wording/direction.js';

export class Markup {
  constructor(readonly source: string) {}
}

type Part = string | number | Markup | readonly Markup[];

/** Control characters are not allowed in SVG, and an override of direction disguises a text. */
const UNSEEN = /(?![\t\n])[\p{Cc}\p{Cs}\u202d\u202e\ufffe\uffff]/gu;

/** Not named `html`, so that Prettier leaves the white space in its templates alone. */
export function markup(literals: TemplateStringsArray, ...parts: Part[]): Markup {
  return new Markup(String.raw({ raw: literals }, ...parts.map(sourceOf)));
}

/** For a script element, which a `<` could end. */
export function embeddedJson(
  data: unknown,
  replacer?: (key: string, value: unknown) => unknown,
): Markup {
  return new Markup(JSON.stringify(data, replacer).replaceAll('<', String.raw`\u003c`));
}

/** A replacer for what is only drawn: texts of one line, and numbers of few digits. */
export function drawable(_: string, value: unknown): unknown {
  if (typeof value === 'string') return visible(value.replace(/[\t\r\n]+/g, ' '));
  return typeof value === 'number' ? shortened(value) : value;
}

/** A large figure, such as a log posterior, can vary in its last digits alone. */
function shortened(value: number): number {
  return Number(Math.abs(value) < 1000 ? value.toPrecision(6) : value.toFixed(2));
}

function sourceOf(part: Part): string {
  if (part instanceof Markup) return part.source;
  if (typeof part === 'object') return part.map(({ source }) => source).join('');
  return visible(String(part)).replace(/[&<>"']/g, (sign) => `&#${sign.charCodeAt(0)};`);
}

function visible(text: string): string {
  return withoutStrayMarks(text.replaceAll('\r\n', '\n').replace(UNSEEN, '\ufffd'));
}
