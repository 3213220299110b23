/** Cards, by their names (`TH`), and Microsoft's shuffle. */

export const RANKS = "A23456789TJQK";
export const SUITS = "CDHS";
export const DECK = [...RANKS].flatMap((rank) => [...SUITS].map((suit) => rank + suit));
export const MAX_DEAL = 1_000_000;

/** From 1 for an ace to 13 for a king. @param {string} card */
export const rankOf = (card) => RANKS.indexOf(card[0]) + 1;

/** @param {string} card */
export const isRed = (card) => card[1] === "D" || card[1] === "H";

/** The deck, in the order in which this deal lays it out. @param {number} deal */
export function shuffled(deal) {
  const deck = [...DECK];
  let seed = deal;
  return DECK.map((_, drawn) => {
    const left = DECK.length - drawn;
    seed = (seed * 214013 + 2531011) % 2 ** 31;
    const index = (seed >> 16) % left;
    const card = deck[index];
    deck[index] = deck[left - 1];
    return card;
  });
}

export const anyDeal = () => 1 + Math.floor(Math.random() * MAX_DEAL);

/** A deal's number as people write it (`617`, `#617`, `1 000 000`), or null. @param {string} text */
export function dealNumber(text) {
  const plain = text.normalize("NFKC").trim().replace(/\s+/g, " ");
  const match = /^(?:#|no\.?)? ?([1-9]\d{0,2}(?:[,.'’ ]\d{3})+|\d+)$/i.exec(plain);
  const deal = Number(match?.[1].replace(/\D/g, ""));
  return deal >= 1 && deal <= MAX_DEAL ? deal : null;
}
