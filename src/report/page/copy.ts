/** Puts text on the reader's clipboard. */
import { button } from './elements.js';

const NOTICE_MILLISECONDS = 2000;

/** By the copy event, which unlike `navigator.clipboard` every browser allows a local file. */
export function copyButton(
  label: string,
  contents: () => Record<string, string>,
): HTMLButtonElement {
  const fill = (event: ClipboardEvent): void => {
    for (const [type, text] of Object.entries(contents())) event.clipboardData?.setData(type, text);
    event.preventDefault();
  };
  const control = button(label, () => {
    document.addEventListener('copy', fill);
    // eslint-disable-next-line @typescript-eslint/no-deprecated
    control.textContent = document.execCommand('copy') ? 'Copied' : 'The browser refused';
    document.removeEventListener('copy', fill);
    setTimeout(() => (control.textContent = label), NOTICE_MILLISECONDS);
  });
  return control;
}
