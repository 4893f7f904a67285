/** Gauss–Jacobi quadrature: `count` nodes that give a Beta's first 2·count − 1 moments exactly. */

export interface QuadratureNode {
  readonly value: number;
  readonly weight: number;
}

const BISECTIONS = 64;

/** The nodes are the eigenvalues of the orthogonal polynomials' recurrence (Golub & Welsch 1969). */
export function betaQuadrature(alpha: number, beta: number, count: number): QuadratureNode[] {
  // The recurrence's coefficients are sums and products of those of a continued fraction.
  const term = (index: number): number => {
    if (index <= 1) return (index * alpha) / (alpha + beta);
    const half = index >> 1;
    const top =
      index % 2 === 0 ? half * (half + beta - 1) : (half + alpha) * (half + alpha + beta - 1);
    return top / ((index + alpha + beta - 2) * (index + alpha + beta - 1));
  };
  const ranks = Array.from({ length: count }, (_, rank) => rank);
  const diagonal = ranks.map((rank) => term(2 * rank) + term(2 * rank + 1));
  const squares = ranks.map((rank) => (rank === 0 ? 0 : term(2 * rank - 1) * term(2 * rank)));

  /** Sturm's count. */
  const nodesBelow = (value: number): number => {
    let below = 0;
    for (let rank = 0, pivot = 1; rank < count; rank++) {
      pivot = diagonal[rank] - value - squares[rank] / pivot;
      if (pivot < 0) below++;
    }
    return below;
  };
  const weightAt = (value: number): number => {
    let [previous, polynomial, sum] = [0, 1, 1];
    for (let rank = 0; rank + 1 < count; rank++) {
      const next = (value - diagonal[rank]) * polynomial - Math.sqrt(squares[rank]) * previous;
      [previous, polynomial] = [polynomial, next / Math.sqrt(squares[rank + 1])];
      sum += polynomial * polynomial;
    }
    return 1 / sum;
  };

  return ranks.map((rank) => {
    let [low, high] = [0, 1];
    for (let round = 0; round < BISECTIONS; round++) {
      const middle = (low + high) / 2;
      if (nodesBelow(middle) > rank) high = middle;
      else low = middle;
    }
    return { value: low, weight: weightAt(low) };
  });
}
