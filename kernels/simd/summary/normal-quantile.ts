/** The standard normal quantile function: algorithm AS 241 (Wichura 1988), good to 16 digits. */

// Coefficients, from the highest power down.
const CENTRE_NUMERATOR: StaticArray<f64> = [
  2509.0809287301227, 33430.57558358813, 67265.7709270087, 45921.95393154987, 13731.69376550946,
  1971.5909503065513, 133.14166789178438, 3.3871328727963665,
];
const CENTRE_DENOMINATOR: StaticArray<f64> = [
  5226.495278852546, 28729.085735721943, 39307.89580009271, 21213.794301586597, 5394.196021424751,
  687.1870074920579, 42.31333070160091, 1,
];
const TAIL_NUMERATOR: StaticArray<f64> = [
  0.0007745450142783414, 0.022723844989269184, 0.2417807251774506, 1.2704582524523684,
  3.6478483247632045, 5.769497221460691, 4.630337846156546, 1.4234371107496835,
];
const TAIL_DENOMINATOR: StaticArray<f64> = [
  1.0507500716444169e-9, 0.0005475938084995345, 0.015198666563616457, 0.14810397642748008,
  0.6897673349851, 1.6763848301838038, 2.053191626637759, 1,
];

function polynomial(coefficients: StaticArray<f64>, point: f64): f64 {
  let sum: f64 = 0;
  for (let index = 0; index < coefficients.length; index++) {
    sum = sum * point + unchecked(coefficients[index]);
  }
  return sum;
}

/** @param probability From 1e-10 to ½, which covers the lower half of any ranks that fit in memory. */
export function lowerNormalQuantile(probability: f64): f64 {
  const offset = probability - 0.5;
  if (offset >= -0.425) {
    const point = 0.180625 - offset * offset;
    return (offset * polynomial(CENTRE_NUMERATOR, point)) / polynomial(CENTRE_DENOMINATOR, point);
  }
  const point = sqrt(-Math.log(probability)) - 1.6;
  return -polynomial(TAIL_NUMERATOR, point) / polynomial(TAIL_DENOMINATOR, point);
}
