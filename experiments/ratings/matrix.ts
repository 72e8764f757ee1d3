// Not a library's: rating 900 entries needs 900 solves, which take ml-matrix eight times as long (2.7 s, not 0.35).
// Every index below is in range, and the checks that would prove it to the compiler cost half the speed.
// biome-ignore-all lint/style/noNonNullAssertion: see above

/** A square matrix, by rows. */
export type Matrix = Float64Array[];

export const zeros = (size: number): Matrix => Array.from({ length: size }, () => new Float64Array(size));

export function dot(a: Float64Array, b: Float64Array, from = 0, to = a.length): number {
  let sum = 0;
  for (let index = from; index < to; index++) sum += a[index]! * b[index]!;
  return sum;
}

/** The lower triangle L with L Lᵀ equal to a symmetric, positive definite matrix. */
export function cholesky(matrix: Matrix): Matrix {
  const lower = zeros(matrix.length);
  lower.forEach((row, i) => {
    for (let j = 0; j <= i; j++) {
      const rest = matrix[i]![j]! - dot(row, lower[j]!, 0, j);
      row[j] = i === j ? Math.sqrt(rest) : rest / lower[j]![j]!;
    }
  });
  return lower;
}

/** The x with L Lᵀ x = b. */
export function solve(lower: Matrix, b: Float64Array): Float64Array {
  const x = Float64Array.from(b);
  const first = Math.max(
    0,
    b.findIndex((value) => value !== 0),
  );
  for (let i = first; i < x.length; i++) x[i] = (x[i]! - dot(lower[i]!, x, first, i)) / lower[i]![i]!;
  for (let i = x.length - 1; i >= 0; i--) {
    const row = lower[i]!;
    const value = x[i]! / row[i]!;
    x[i] = value;
    for (let j = 0; j < i; j++) x[j]! -= value * row[j]!;
  }
  return x;
}
