// The operations of src/model/expression.ts.
//
// WGSL lets `exp` and `log` be several bits off, and every response of a line would repeat the error.
// A ratio that is NaN must reject its move, and a shader compiler may assume that there is none. So
// NaN is told by its bits, and each function passes it on.

const LN_2 = 0.6931471805599453;
const ONE_BITS = 0x3f800000u;
const INFINITY_BITS = 0x7f800000u;
const NAN_BITS = 0x7fc00000u;
const MANTISSA_BITS = 0x007fffffu;
const EXPONENT_SHIFT = 23u;
const EXPONENT_BIAS = 127;

fn sizeBits(x: f32) -> u32 {
  return bitcast<u32>(x) & 0x7fffffffu;
}

fn isLess(left: f32, right: f32) -> bool {
  return (left < right) & (max(sizeBits(left), sizeBits(right)) <= INFINITY_BITS);
}

fn lesser(left: f32, right: f32) -> f32 {
  return select(left, right, isLess(right, left));
}

fn greater(left: f32, right: f32) -> f32 {
  return select(left, right, isLess(left, right));
}

fn powerOfTwo(exponent: i32) -> f32 {
  return bitcast<f32>(u32(exponent + EXPONENT_BIAS) << EXPONENT_SHIFT);
}

// At the lower limit, it comes out as 0.
fn exponential(power: f32) -> f32 {
  let x = greater(lesser(power, 88), -88);
  let exponent = round(x * (1 / LN_2));
  // Cody and Waite's reduction: the first product is exact.
  const LN_2_HIGH = 0.693359375;
  let rest = fma(exponent, LN_2_HIGH - LN_2, fma(exponent, -LN_2_HIGH, x));
  var series = fma(rest, 1.0 / 5040, 1.0 / 720);
  series = fma(rest, series, 1.0 / 120);
  series = fma(rest, series, 1.0 / 24);
  series = fma(rest, series, 1.0 / 6);
  series = fma(rest, series, 1.0 / 2);
  series = fma(rest, series, 1.0);
  return fma(rest, series, 1.0) * powerOfTwo(i32(exponent));
}

// log(2^exponent × p / q) by the series of 2 atanh((p − q) / (p + q)), for p within √2 of q.
fn logOfClose(p: f32, q: f32, exponent: i32) -> f32 {
  let ratio = (p - q) / (p + q);
  let square = ratio * ratio;
  let tail = 2.0 / 5 + square * (2.0 / 7 + square * (2.0 / 9));
  return f32(exponent) * LN_2 + ratio * (2 + square * (2.0 / 3 + square * tail));
}

fn nanUnlessFinite(bits: u32, result: f32) -> f32 {
  return select(result, bitcast<f32>(bits | NAN_BITS), bits >= INFINITY_BITS);
}

fn logarithm(x: f32) -> f32 {
  const ROOT_HALF_BITS = 0x3f3504f3;
  let bits = bitcast<i32>(x);
  let exponent = (bits - ROOT_HALF_BITS) >> EXPONENT_SHIFT;
  let mantissa = bitcast<f32>(bits - (exponent << EXPONENT_SHIFT));
  return nanUnlessFinite(sizeBits(x), logOfClose(mantissa, 1, exponent));
}

// mantissa × 2^exponent. `peak` is the most that its bits have been, which shows an overflow.
struct Product {
  mantissa: f32,
  exponent: i32,
  peak: u32,
}

const ONE = Product(1, 0, 0);

// The factor is positive.
fn times(product: Product, factor: f32) -> Product {
  let bits = bitcast<u32>(product.mantissa * factor);
  return Product(
    bitcast<f32>((bits & MANTISSA_BITS) | ONE_BITS),
    product.exponent + i32(bits >> EXPONENT_SHIFT) - EXPONENT_BIAS,
    max(product.peak, bits),
  );
}

fn hasOverflowed(product: Product) -> bool {
  return product.peak >= INFINITY_BITS;
}

fn join(first: Product, second: Product) -> Product {
  let exponent = first.exponent + second.exponent;
  return times(Product(first.mantissa, exponent, max(first.peak, second.peak)), second.mantissa);
}

fn logQuotient(above: Product, below: Product) -> f32 {
  const ROOT_2 = 1.4142135623730951;
  let gap = i32(above.mantissa > ROOT_2 * below.mantissa) - i32(below.mantissa > ROOT_2 * above.mantissa);
  let aligned = above.mantissa * powerOfTwo(-gap);
  let result = logOfClose(aligned, below.mantissa, above.exponent - below.exponent + gap);
  return nanUnlessFinite(max(above.peak, below.peak), result);
}
