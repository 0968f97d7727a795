// A gap in words. Each number is written as the bars write it.

/** @import { Gap } from "../protocol" */
import { shortName } from "../basics.js";

/** Three decimals, or more for a number that would then read as zero. @param {number} x */
export function amount(x) {
  return x && Math.abs(x) < 0.0005 ? x.toPrecision(2) : x.toFixed(3);
}

/** The difference of the two numbers that the reader sees, so that the sum comes out. @param {Gap} gap */
export function sizeInWords({ values, size, isOpen }) {
  const [first, second] = values.map((value) => +value.toFixed(3));
  return amount(isOpen && size < 0.001 ? size : Math.abs(first - second));
}

/** @param {Gap} gap */
export function gapInWords(gap) {
  const { ids, values, comparison } = gap;
  const { points } = comparison;
  const named = ids.flatMap((id) => points.filter((point) => point.id === id));
  const [x, y] = named.map((point) => shortName(point, points));
  const [first, second] = values.map((value) => value.toFixed(3));
  const weights = comparison.pair
    ? `${x} weighs ${first} and ${y} weighs ${second}`
    : `${x}'s ${ids.length > 1 ? "family" : "weight"} goes from ${first} to ${second}`;
  return `${weights}, a gap of ${sizeInWords(gap)}`;
}
