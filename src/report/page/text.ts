/** The type of the figures, and how much room it takes. */

export const FONT = { family: 'Helvetica, Arial, sans-serif', size: 11.5 };

const ruler = document.createElement('canvas').getContext('2d') as CanvasRenderingContext2D;

export function textWidth(text: string, weight = 'normal'): number {
  ruler.font = `${weight} ${FONT.size}px ${FONT.family}`;
  return ruler.measureText(text).width;
}

/** Of all their lines. */
export function widest(texts: readonly string[]): number {
  const lines = texts.flatMap((text) => text.split('\n'));
  return Math.ceil(Math.max(0, ...lines.map((line) => textWidth(line))));
}

/** Cut in the middle, since long ids often differ only at one end. */
export function fitted(text: string, width: number, weight?: string): string {
  const characters = Array.from(text);
  let shown = text;
  for (let kept = characters.length - 1; kept > 1 && textWidth(shown, weight) > width; kept--) {
    const tail = Math.ceil(kept / 3);
    shown = [...characters.slice(0, kept - tail), '…', ...characters.slice(-tail)].join('');
  }
  return shown;
}

/** Broken at spaces. The last line takes what is left, and is cut if that is too much. */
export function wrapped(text: string, width: number, mostLines: number): string[] {
  const [first, ...words] = text.split(' ');
  const lines = [first];
  for (const word of words) {
    const longer = `${lines[lines.length - 1]} ${word}`;
    if (lines.length < mostLines && textWidth(longer) > width) lines.push(word);
    else lines[lines.length - 1] = longer;
  }
  return lines.map((line) => fitted(line, width));
}
