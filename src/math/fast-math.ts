/** From a table and a short series, these are good to about 1e-13 and several times quicker than `Math`'s. */
const EXPONENT_BIAS = 1023;

/** Every power of two, by float64's biased exponent. */
const POWERS = Float64Array.from({ length: 2047 }, (_, biased) => 2 ** (biased - EXPONENT_BIAS));

const ROOTS = Float64Array.from({ length: 64 }, (_, step) => 2 ** (step / 64));

const CENTRES = Float64Array.from({ length: 256 }, (_, step) => 1 + (step + 0.5) / 256);
const INVERSES = CENTRES.map((centre) => 1 / centre);
const LOGARITHMS = CENTRES.map(Math.log);

const FLOAT = new Float64Array(1);
const HALVES = new Int32Array(FLOAT.buffer);

/** eˣ for x up to 700. Below −700 it is 0. */
export function exp(value: number): number {
  if (value < -700) return 0;
  const steps = Math.floor(value * 92.33248261689366 + 0.5) | 0; // 64 / log 2
  const rest = value - steps * 0.010830424696249145;
  const series = 1 + rest * (1 + rest * (0.5 + rest * (1 / 6 + rest * (1 / 24))));
  return POWERS[(steps >> 6) + EXPONENT_BIAS] * ROOTS[steps & 63] * series;
}

/** log x for x from 1e-300 to 1e300. Its error is absolute, not relative. */
export function log(value: number): number {
  FLOAT[0] = value;
  const high = HALVES[1];
  const exponent = (high >> 20) - EXPONENT_BIAS;
  const step = (high >> 12) & 255;
  const rest = value * POWERS[EXPONENT_BIAS - exponent] * INVERSES[step] - 1;
  const series = rest * (1 - rest * (0.5 - rest * (1 / 3 - rest * 0.25)));
  return exponent * Math.LN2 + LOGARITHMS[step] + series;
}
