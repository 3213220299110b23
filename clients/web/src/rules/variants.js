import rules from "./variants.json";

/**
 * @typedef {object} Variant
 * @property {number} columns
 * @property {number} cells
 * @property {boolean} sameSuit columns are built in one suit
 * @property {boolean} kingsOnly only a king fills an empty column
 * @property {number} dealtToCells the last cards go to the cells, from the second on
 */

/** scripts/schemas writes them from the engine's. @type {Record<VariantName, Variant>} */
export const VARIANTS = rules;

export const VARIANT_NAMES = /** @type {VariantName[]} */ (Object.keys(VARIANTS));
