/** The type of the figures, and how much room it takes. */

/** In pixels. The lines leave room for the marks above and below Thai and Arabic letters. */
export const FONT = { family: 'Helvetica, Arial, sans-serif', size: 11.5, lineHeight: 14 };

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

export function lineCount(text: string): number {
  return text.split('\n').length;
}
