/**
 * @typedef {object} Variant
 * @property {number} columns
 * @property {number} cells
 * @property {boolean} sameSuit columns are built in one suit
 * @property {boolean} kingsOnly only a king fills an empty column
 * @property {number} dealtToCells the last cards go to the cells, from the second on
 */

/** @type {Variant} */
const FREECELL = { columns: 8, cells: 4, sameSuit: false, kingsOnly: false, dealtToCells: 0 };

/** @type {Record<VariantName, Variant>} */
export const VARIANTS = {
  freecell: FREECELL,
  "freecell-3": { ...FREECELL, cells: 3 },
  "freecell-2": { ...FREECELL, cells: 2 },
  "freecell-1": { ...FREECELL, cells: 1 },
  bakers: { ...FREECELL, sameSuit: true },
  seahaven: { columns: 10, cells: 4, sameSuit: true, kingsOnly: true, dealtToCells: 2 },
};

export const VARIANT_NAMES = /** @type {VariantName[]} */ (Object.keys(VARIANTS));
