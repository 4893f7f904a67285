/** The proposals' noise across lanes, as src/math/noise.ts defines it. */
import { add, all, divide, multiply, onePlus, subtract } from './lanes';

export function heightOfUniform(uniform: v128): v128 {
  return f32x4.sqrt(f32x4.sqrt(multiply(multiply(all(4), uniform), subtract(all(1), uniform))));
}

export function noiseOf(uniform: v128, height: v128): v128 {
  return divide(subtract(add(uniform, uniform), all(1)), height);
}

export function heightOfNoise(noise: v128): v128 {
  const square = multiply(noise, noise);
  const root = f32x4.sqrt(add(multiply(square, square), all(4)));
  return f32x4.sqrt(divide(all(2), add(square, root)));
}

export function noiseDensity(height: v128): v128 {
  const square = multiply(height, height);
  const power = multiply(square, square);
  return divide(multiply(height, power), onePlus(power));
}
