/** The page's few kinds of control. */
import { element } from '../../report/page/elements.js';
import { enhancePassage } from '../../report/page/passages.js';
import { JobError } from './jobs.js';

export type Choice = readonly [value: string, label: string];

/** @param name It finds the control again, after the page has been drawn anew. */
export function select(
  name: string,
  choices: readonly Choice[],
  chosen: string,
  onChange: (value: string) => void,
): HTMLSelectElement {
  const control = element(
    'select',
    { name },
    ...choices.map(([value, label]) => element('option', { value }, label)),
  );
  control.value = chosen;
  control.addEventListener('change', () => {
    onChange(control.value);
  });
  return control;
}

export function input(
  name: string,
  attributes: Readonly<Record<string, string | number>>,
  onChange: (control: HTMLInputElement) => void,
): HTMLInputElement {
  const control = element('input', { name, ...attributes });
  control.addEventListener('change', () => {
    onChange(control);
  });
  return control;
}

export function field(label: string, control: HTMLElement): HTMLLabelElement {
  return element('label', { class: 'field' }, element('span', {}, label), control);
}

/** A button that asks for files. */
export function filePicker(
  name: string,
  label: string,
  attributes: Readonly<Record<string, string>>,
  onFiles: (files: File[]) => void,
): HTMLLabelElement {
  const control = input(name, { type: 'file', ...attributes }, ({ files }) => {
    if (files?.length) onFiles([...files]);
    // Or the same file, once mended, could not be chosen again.
    control.value = '';
  });
  return element('label', { class: 'button' }, label, control);
}

export function commandPassage(command: string): HTMLElement {
  const passage = element('div', { class: 'passage' }, element('pre', { tabindex: 0 }, command));
  enhancePassage(passage);
  return passage;
}

export function notice(error: unknown, ...more: Node[]): HTMLElement {
  const { message, command } =
    error instanceof JobError ? error.failure : { message: String(error), command: '' };
  const passage = command ? [commandPassage(command)] : [];
  return element(
    'div',
    { class: 'notice', role: 'alert' },
    element('p', {}, message),
    ...passage,
    ...more,
  );
}

export function download(name: string, file: Blob): void {
  const href = URL.createObjectURL(file);
  element('a', { href, download: name }).click();
  setTimeout(() => {
    URL.revokeObjectURL(href);
  }, 60_000);
}

/** Keeps the keyboard's place, what is unfolded, and how far a table is scrolled. */
export function redraw(parent: Element, ...children: (Node | false | undefined)[]): void {
  const focused =
    parent.contains(document.activeElement) && document.activeElement?.getAttribute('name');
  const isOpen = parent.querySelector('details')?.open;
  const scrolled = parent.querySelector('.scroll')?.scrollLeft ?? 0;
  parent.replaceChildren(...children.filter((child) => child instanceof Node));
  parent.querySelector('details')?.toggleAttribute('open', isOpen === true);
  parent.querySelector('.scroll')?.scrollTo(scrolled, 0);
  if (!focused) return;
  const namesakes = [...parent.querySelectorAll<HTMLInputElement>(`[name="${focused}"]`)];
  (namesakes.find(({ checked }) => checked) ?? namesakes.at(0))?.focus({ preventScroll: true });
}

export function part(id: string): HTMLElement {
  return document.getElementById(id) as HTMLElement;
}
