/** Hands the reader a file. */
import { button, element } from './elements.js';

const TYPES = { svg: 'image/svg+xml', csv: 'text/csv;charset=utf-8' };

/** The file is named after its caption, and made only when it is asked for. */
export function saveButton(
  title: string,
  kind: keyof typeof TYPES,
  contents: () => Iterable<string>,
): HTMLButtonElement {
  const name = title.toLowerCase().replaceAll('’', '').match(/\w+/g)?.join('-') ?? 'untitled';
  return button(`Save as ${kind.toUpperCase()}`, () => {
    const href = URL.createObjectURL(new Blob([...contents()], { type: TYPES[kind] }));
    element('a', { href, download: `${name}.${kind}` }).click();
  });
}
