/** The type of the figures, and how much room it takes. */

export const FONT = { family: 'Helvetica, Arial, sans-serif', size: 11.5 };

const ruler = document.createElement('canvas').getContext('2d') as CanvasRenderingContext2D;

export function textWidth(text: string, weight = 'normal'): number {
  ruler.font = `${weight} ${FONT.size}px ${FONT.family}`;
  return ruler.measureText(text).width;
}

export function widest(texts: readonly string[]): number {
  return Math.ceil(Math.max(0, ...texts.map((text) => textWidth(text))));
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
