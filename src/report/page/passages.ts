/** Gives a passage buttons that copy it. */
import { latexText } from '../latex.js';
import { copyButton } from './copy.js';
import { element } from './elements.js';

export function enhancePassage(passage: HTMLElement): void {
  const content = passage.firstElementChild as HTMLElement;
  const tools = [copyButton('Copy', () => ({ 'text/plain': content.innerText }))];
  if (content.matches('p:not(.command), ul'))
    tools.push(
      copyButton('Copy as LaTeX', () => ({
        'text/plain': content.innerText.split('\n').map(latexText).join('\n\n'),
      })),
    );
  passage.append(element('div', { class: 'tools' }, ...tools));
}
