/** HTML in which text cannot become markup, because whatever is put into a template is escaped. */

export class Markup {
  constructor(readonly source: string) {}
}

type Part = string | number | Markup | readonly Markup[];

/** Control characters are not allowed in SVG, and the marks of direction reorder their neighbours. */
const UNSEEN = /(?!\n)[\p{Cc}\p{Cs}\u202a-\u202e\u2066-\u2069\ufffe\uffff]/gu;

/** Not named `html`, so that Prettier leaves the white space in its templates alone. */
export function markup(literals: TemplateStringsArray, ...parts: Part[]): Markup {
  return new Markup(String.raw({ raw: literals }, ...parts.map(sourceOf)));
}

/** For a script element, which a `<` could end. */
export function embeddedJson(data: unknown): Markup {
  const json = JSON.stringify(data, (_, value: unknown) => {
    if (typeof value === 'string') return visible(value.replaceAll('\n', ' '));
    return typeof value === 'number' ? shortened(value) : value;
  });
  return new Markup(json.replaceAll('<', String.raw`\u003c`));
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
  return text.replace(UNSEEN, (character) => (character === '\t' ? character : '\ufffd'));
}
