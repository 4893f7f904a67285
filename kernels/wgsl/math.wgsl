// WGSL lets `exp` and `log` be several bits off, and has no dependable infinity. The built-ins serve
// where an error counts once. The precise forms serve where it counts once for every response.

const LN_2 = 0.6931471805599453;
const ONE_BITS = 0x3f800000u;
const MANTISSA_BITS = 0x007fffffu;
const EXPONENT_SHIFT = 23u;
const EXPONENT_BIAS = 127;

fn powerOfTwo(exponent: i32) -> f32 {
  return bitcast<f32>(u32(exponent + EXPONENT_BIAS) << EXPONENT_SHIFT);
}

// mantissa × 2^exponent
struct Split {
  mantissa: f32,
  exponent: i32,
}

// e^x, with a mantissa between √½ and √2.
fn splitExp(x: f32) -> Split {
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
  return Split(fma(rest, series, 1.0), i32(exponent));
}

fn preciseExp(x: f32) -> f32 {
  let split = splitExp(x);
  return split.mantissa * powerOfTwo(split.exponent);
}

// log x = 2 atanh((m − 1) / (m + 1)) + exponent × log 2, with m between √½ and √2.
fn preciseLog(x: vec4f) -> vec4f {
  const ROOT_HALF_BITS = 0x3f3504f3;
  let bits = bitcast<vec4i>(x);
  let exponent = (bits - ROOT_HALF_BITS) >> vec4u(EXPONENT_SHIFT);
  let mantissa = bitcast<vec4f>(bits - (exponent << vec4u(EXPONENT_SHIFT)));
  let ratio = (mantissa - 1) / (mantissa + 1);
  return vec4f(exponent) * LN_2 + ratio * atanhSeries(ratio);
}

// 2 atanh(x) / x, for x within 1/5 of 0.
fn atanhSeries(x: vec4f) -> vec4f {
  let square = x * x;
  let tail = 2.0 / 5 + square * (2.0 / 7 + square * (2.0 / 9));
  return 2 + square * (2.0 / 3 + square * tail);
}

// e^−|x|, kept above float32's smallest number.
fn decay(x: f32) -> f32 {
  return exp(-min(abs(x), 80));
}

// log(1 + e^−|x|): what log(1 + eˣ) has over max(x, 0).
fn softplusExcess(x: f32) -> f32 {
  return log(1 + decay(x));
}

fn sigmoid(x: f32) -> f32 {
  let smaller = decay(x) / (1 + decay(x));
  return select(smaller, 1 - smaller, x > 0);
}

// The log density of the logit of a Beta(alpha, beta) variable, up to a constant.
fn logitLogDensity(alpha: f32, beta: f32, x: f32) -> f32 {
  return select(alpha, -beta, x > 0) * x - (alpha + beta) * softplusExcess(x);
}

// Two running products, for the current state and the proposed: mantissa × 2^exponent.
struct Products {
  mantissa: vec2f,
  exponent: vec2i,
}

const EMPTY_PRODUCTS = Products(vec2f(1), vec2i(0));

// Each factor must lie within 2^±125.
fn multiply(products: Products, factors: vec2f) -> Products {
  let bits = bitcast<vec2u>(products.mantissa * factors);
  return Products(
    bitcast<vec2f>((bits & vec2u(MANTISSA_BITS)) | vec2u(ONE_BITS)),
    products.exponent + vec2i(bits >> vec2u(EXPONENT_SHIFT)) - EXPONENT_BIAS,
  );
}

// Four sums, each `whole + fraction`, so that large ones can be subtracted without loss.
struct Sums {
  whole: vec4i,
  fraction: vec4f,
}

fn add(first: Sums, second: Sums) -> Sums {
  return Sums(first.whole + second.whole, first.fraction + second.fraction);
}

// The natural logarithm for one of four base-2 logarithms.
fn naturalLog(logs: Sums, index: u32) -> f32 {
  return (f32(logs.whole[index]) + logs.fraction[index]) * LN_2;
}

// The natural logarithm for the difference of two of them.
fn logRatio(logs: Sums, over: u32, under: u32) -> f32 {
  let whole = logs.whole[over] - logs.whole[under];
  return (f32(whole) + (logs.fraction[over] - logs.fraction[under])) * LN_2;
}
