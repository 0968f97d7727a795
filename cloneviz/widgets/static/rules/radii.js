// Means over a random radius. The radius is a share of the largest, and has a Beta distribution.
//
// The Python code is the reference. tests/data/page-scenes.json holds this file to it.

// Gauss and Legendre's rule on [0, 1], as a place and a weight for each of its five nodes.
const NODES = [
  [0.046910077030668, 0.1184634425280945],
  [0.2307653449471585, 0.2393143352496832],
  [0.5, 0.2844444444444444],
  [0.7692346550528415, 0.2393143352496832],
  [0.953089922969332, 0.1184634425280945],
];
const GOOD_ENOUGH = 1e-10;

/**
 * The mean of a list that depends on the radius, and an estimate of its largest error.
 *
 * We integrate over the levels of probability, so a peak or a pole of the density needs no care.
 * Each panel is integrated whole and in two halves, and we keep splitting the panel on which the
 * two differ most. The first panels end at the `kinks`, where the list is known to bend.
 * @param {(radius: number) => number[]} listAt @param {number[]} shape The a and b of the Beta.
 * @param {number[]} kinks @param {number} calls About how often `listAt` may be called.
 */
export function meanOverRadii(listAt, shape, kinks, calls) {
  const levelOf = betaCdf(shape);
  const radiusAt = shape[1] === 1 ? (level) => level ** (1 / shape[0]) : inverseOf(levelOf);

  function integral(from, to) {
    const terms = NODES.map(([place, weight]) =>
      listAt(radiusAt(from + place * (to - from))).map((x) => x * weight * (to - from)),
    );
    calls -= NODES.length;
    return sumOf(terms);
  }
  function panel(from, to, whole = integral(from, to)) {
    const middle = (from + to) / 2;
    const halves = [integral(from, middle), integral(middle, to)];
    const error = Math.max(...sumOf(halves).map((x, k) => Math.abs(x - whole[k])));
    return { from, middle, to, halves, error };
  }

  const inRange = [...new Set(kinks)].filter((x) => x > 0 && x < 1).sort((a, b) => a - b);
  // Where there are many kinks, each is slight. Half of the calls are saved for splitting.
  const stride = Math.ceil((inRange.length * 6 * NODES.length) / calls);
  const edges = [0, ...inRange.filter((_, k) => (k + 1) % stride === 0).map(levelOf), 1];
  const panels = edges.slice(1).map((to, k) => panel(edges[k], to));
  const error = () => panels.reduce((sum, each) => sum + each.error, 0);
  while (calls > 0 && error() > GOOD_ENOUGH) {
    const worst = panels.reduce((a, b) => (b.error > a.error ? b : a));
    const { from, middle, to, halves } = worst;
    const split = [panel(from, middle, halves[0]), panel(middle, to, halves[1])];
    panels.splice(panels.indexOf(worst), 1, ...split);
  }
  return { mean: sumOf(panels.flatMap(({ halves }) => halves)), error: error() };
}

/** @param {number[][]} lists */
function sumOf(lists) {
  return lists[0].map((_, k) => lists.reduce((sum, list) => sum + list[k], 0));
}

/** Inverts a function that rises on [0, 1], by bisection. @param {(x: number) => number} rising */
function inverseOf(rising) {
  return (level) => {
    let x = 0.5;
    for (let step = 0.25; step > 1e-13; step /= 2) x += rising(x) < level ? step : -step;
    return x;
  };
}

/** The chance that a draw from Beta(a, b) is at most x. @param {number[]} shape */
export function betaCdf([a, b]) {
  const logBeta = logGamma(a) + logGamma(b) - logGamma(a + b);
  /** @param {number} x */
  return (x) => {
    if (b === 1) return x ** a;
    const factor = Math.exp(a * Math.log(x) + b * Math.log1p(-x) - logBeta);
    // The fraction converges quickly below the mean. Above it, we use the mirrored distribution.
    if (x < (a + 1) / (a + b + 2)) return factor / (a * betaFraction(a, b, x));
    return 1 - factor / (b * betaFraction(b, a, 1 - x));
  };
}

/** The continued fraction 1 + d₁/(1 + d₂/(1 + …)) of DLMF 8.17.22, by Lentz's method. */
function betaFraction(a, b, x) {
  let [value, upper, lower] = [1, 1, 0];
  for (let k = 1; k < 10_000; k++) {
    const m = Math.floor(k / 2);
    const top = k % 2 ? -(a + m) * (a + b + m) : m * (b - m);
    const d = (top * x) / ((a + k - 1) * (a + k));
    upper = 1 + d / upper;
    lower = 1 / (1 + d * lower);
    value *= upper * lower;
    if (Math.abs(upper * lower - 1) < 1e-15) break;
  }
  return value;
}

/** Stirling's series, which is good to 1e-13 from 30 on. @returns {number} */
export function logGamma(x) {
  if (x < 30) return logGamma(x + 1) - Math.log(x);
  const series = 1 / (12 * x) - 1 / (360 * x ** 3) + 1 / (1260 * x ** 5);
  return (x - 0.5) * Math.log(x) - x + Math.log(2 * Math.PI) / 2 + series;
}
