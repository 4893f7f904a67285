// The operations of src/model/expression.ts. A ratio that is NaN must reject its move, and a shader
// compiler may assume that there is none. So NaN is told by its bits, and each function passes it on.

const INFINITY_BITS = 0x7f800000u;
const NAN_BITS = 0x7fc00000u;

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

// At the lower limit, it comes out as 0.
fn exponential(x: f32) -> f32 {
  return preciseExp(greater(lesser(x, 88), -88));
}

// mantissa × 2^exponent. `peak` is the most that its bits have been, which shows an overflow.
struct Product {
  mantissa: f32,
  exponent: i32,
  peak: u32,
}

const ONE = Product(1, 0, 0);

fn times(product: Product, factor: f32) -> Product {
  let bits = sizeBits(product.mantissa * factor);
  return Product(
    bitcast<f32>((bits & MANTISSA_BITS) | ONE_BITS),
    product.exponent + i32(bits >> EXPONENT_SHIFT) - EXPONENT_BIAS,
    max(product.peak, bits),
  );
}

fn join(first: Product, second: Product) -> Product {
  let exponent = first.exponent + second.exponent;
  return times(Product(first.mantissa, exponent, max(first.peak, second.peak)), second.mantissa);
}

// log(p / q) = 2 atanh((p − q) / (p + q)), once p has been brought within √2 of q.
fn logQuotient(above: Product, below: Product) -> f32 {
  const ROOT_2 = 1.4142135623730951;
  let gap = i32(above.mantissa > ROOT_2 * below.mantissa) - i32(below.mantissa > ROOT_2 * above.mantissa);
  let aligned = above.mantissa * powerOfTwo(-gap);
  let ratio = (aligned - below.mantissa) / (aligned + below.mantissa);
  let result = f32(above.exponent - below.exponent + gap) * LN_2 + ratio * atanhSeries(vec4f(ratio)).x;
  let peak = max(above.peak, below.peak);
  return select(result, bitcast<f32>(peak | NAN_BITS), peak >= INFINITY_BITS);
}

fn logarithm(x: f32) -> f32 {
  let bits = sizeBits(x);
  return select(preciseLog(vec4f(x)).x, bitcast<f32>(bits | NAN_BITS), bits >= INFINITY_BITS);
}
