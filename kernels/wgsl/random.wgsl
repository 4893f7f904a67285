// Random draws. Each is a function of the chain's key, the sweep, a purpose and a unit, so any
// thread can make it, and there is no generator state to keep.

const FOR_ITEM = 0u;
const FOR_RESPONDENT = 1u;
const FOR_SHIFT = 2u;
const FOR_YES_SHARE = 3u;
const FOR_NO_SHARE = 4u;

fn randomWords(purpose: u32, unit: u32) -> vec4u {
  let counter = vec4u(loadWord(rows.sweep), purpose, unit, 0);
  return threefry(loadWords(fourFrom(rows.streamKey)), counter);
}

// In (0, 1], from all but the lowest bit.
fn toUniform(word: u32) -> f32 {
  return (f32(word >> 1) + 0.5) * 0x1p-31f;
}

// Taking the sign from a bit of its own makes a draw exactly symmetric, whatever `log` and `cos` do.
fn withRandomSign(size: f32, word: u32) -> f32 {
  return select(size, -size, (word & 1) == 1);
}

fn toLogistic(word: u32) -> f32 {
  return withRandomSign(log(2 / toUniform(word) - 1), word);
}

// The proposals' noise, as src/math/noise.ts defines it. The uniform draw here is 1 − |v|.
fn toNoise(word: u32) -> f32 {
  let rest = toUniform(word);
  return withRandomSign((1 - rest) * inverseSqrt(sqrt(rest * (2 - rest))), word);
}

fn noiseLogDensity(noise: f32) -> f32 {
  // This keeps its fourth power finite. No draw comes near it.
  const FARTHEST = 1e9;
  let distance = min(abs(noise), FARTHEST);
  let square = distance * distance;
  let heightSquared = 2 / (square + sqrt(square * square + 4));
  return 2.5 * log(heightSquared) - log(1 + heightSquared * heightSquared);
}

// Box and Muller.
fn toNormal(words: vec2u) -> f32 {
  let radius = sqrt(max(0, -2 * log(toUniform(words.x))));
  return withRandomSign(radius * cos(radians(90) * toUniform(words.y)), words.y);
}

fn accepts(logAcceptance: f32, word: u32) -> bool {
  return log(toUniform(word)) < logAcceptance;
}

// log(1 + y) less the first three terms of its series, which for small y would cancel it.
fn logSeriesTail(y: f32) -> f32 {
  if abs(y) > 0.25 {
    return log(1 + y) - y * (1 - y * (0.5 - y / 3));
  }
  var series = 0.0;
  for (var power = 14; power >= 4; power--) {
    series = 1 / f32(power) - y * series;
  }
  return -(y * y) * (y * y) * series;
}

// The logarithm of a Gamma(shape, 1) draw (Marsaglia & Tsang 2000). Their test is rearranged, since
// as printed it loses every digit in float32 when the shape is large.
fn drawLogGamma(purpose: u32, shape: f32) -> f32 {
  // Over 95% of attempts succeed.
  const ATTEMPTS = 32u;
  let boosted = shape < 1;
  let centre = select(shape, shape + 1, boosted) - 1.0 / 3;
  for (var attempt = 0u; attempt < ATTEMPTS; attempt++) {
    let words = randomWords(purpose, attempt);
    let y = toNormal(words.xy) * inverseSqrt(9 * centre);
    if y > -1 && accepts(3 * centre * logSeriesTail(y), words.z) {
      let boost = select(0, log(toUniform(words.w)) / shape, boosted);
      return log(centre) + 3 * log(1 + y) + boost;
    }
  }
  return log(centre);
}
