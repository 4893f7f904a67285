/** Plot places ticks by count alone. These are chosen by whether their labels fit. */

const MOST_TICKS = 8;
const STEPS = [1, 2, 2.5, 5, 10, 20, 25, 50, 100];

/** The finest round ticks that fit, but at least two. */
export function ticksOf(
  [low, high]: readonly [number, number],
  isWhole: boolean,
  fits: (labels: readonly string[]) => boolean,
): { ticks: number[]; labels: string[] } {
  const unit = 10 ** Math.floor(Math.log10((high - low) / MOST_TICKS));
  const choices = STEPS.map((step) => Number((step * unit).toPrecision(2)))
    .filter((step) => !isWhole || Number.isInteger(step))
    .map((step) => {
      const first = Math.ceil(low / step - 1e-9);
      const length = Math.floor(high / step + 1e-9) - first + 1;
      const ticks = Array.from({ length }, (_, index) => (first + index) * step);
      const digits = step
        .toFixed(12)
        .replace(/0{1,12}$/, '')
        .split('.')[1].length;
      return { ticks, labels: ticks.map((tick) => written(tick, digits)) };
    })
    .filter(({ ticks }) => ticks.length >= 2 && ticks.length <= MOST_TICKS);
  return choices.find(({ labels }) => fits(labels)) ?? choices.at(-1) ?? { ticks: [], labels: [] };
}

function written(tick: number, digits: number): string {
  const figures = { minimumFractionDigits: digits, maximumFractionDigits: digits };
  return tick.toLocaleString('en', figures).replace('-', '−');
}
