/** Reads deals' numbers as a host types or pastes them. No DOM here. */

import { dealNumber } from "../rules/cards.js";

/**
 * Spaces, semicolons and commas part the numbers. Null where one is no deal's, or where "11,982"
 * could be one number or two.
 * @param {string} text
 */
export function dealList(text) {
  const words = text
    .normalize("NFKC")
    .replace(/#|\bno\.?/gi, " ")
    .split(/[\s;]+|,(?!\d)/);
  if (words.some((word) => /^\d{1,3}(,\d{3})+$|(^|,)0/.test(word))) return null;
  const deals = words
    .flatMap((word) => word.split(","))
    .filter(Boolean)
    .map(dealNumber);
  return deals.length && !deals.includes(null) ? deals.map(Number) : null;
}
