/** P(T ≤ t) for Student's t with a whole number of degrees of freedom, by its finite series. */
export function studentCdf(t: number, freedom: number): number {
  const angle = Math.atan(t / Math.sqrt(freedom));
  const [sin, cos] = [Math.sin(angle), Math.cos(angle)];
  const odd = freedom % 2;
  let series = 0;
  for (let power = odd, term = cos ** odd; power <= freedom - 2; power += 2) {
    series += term;
    term *= (cos * cos * (power + 1)) / (power + 2);
  }
  return 0.5 + (odd ? (angle + sin * series) / Math.PI : (sin * series) / 2);
}

/** For a probability from 0.5 to 0.999. */
export function studentQuantile(probability: number, freedom: number): number {
  let [low, high] = [0, 512];
  while (high - low > 1e-9) {
    const middle = (low + high) / 2;
    if (studentCdf(middle, freedom) < probability) low = middle;
    else high = middle;
  }
  return low;
}
