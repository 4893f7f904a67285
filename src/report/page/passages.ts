/** Gives a passage a button that copies it. */
import { button, element } from './elements.js';

const NOTICE_MILLISECONDS = 2000;

export function enhancePassage(passage: HTMLElement): void {
  const content = passage.firstElementChild as HTMLElement;
  const copy = async (): Promise<void> => {
    try {
      await navigator.clipboard.writeText(content.innerText);
      control.textContent = 'Copied';
    } catch {
      // A browser may keep the clipboard from a file.
      getSelection()?.selectAllChildren(content);
      control.textContent = 'Selected: now copy it';
    }
    setTimeout(() => (control.textContent = 'Copy'), NOTICE_MILLISECONDS);
  };
  const control = button('Copy', () => void copy());
  passage.append(element('div', { class: 'tools' }, control));
}
