/** Running products of any length, without a logarithm for each factor. */
import { allocate, Span } from './span';

/** Far enough inside float64's range that no one factor can leave it. */
const LARGEST = 1e150;
const SMALLEST = 1e-150;

/** Each is two numbers: a product, and the logarithm of what has been moved out of it. */
export function createProducts(count: i32): Span<f64> {
  const products = allocate<f64>(2 * count);
  for (let index = 0; index < count; index++) products[2 * index] = 1;
  return products;
}

export function multiply(products: Span<f64>, index: i32, factor: f64): void {
  const product = products[2 * index] * factor;
  products[2 * index] = product;
  if (product > LARGEST || product < SMALLEST) products[2 * index + 1] = takeLog(products, index);
}

/** The product's logarithm. The product starts again from 1. */
export function takeLog(products: Span<f64>, index: i32): f64 {
  const log = products[2 * index + 1] + Math.log(products[2 * index]);
  products[2 * index] = 1;
  products[2 * index + 1] = 0;
  return log;
}
