/** Whether this browser's visitor should be offered the guided game before a ranked one. */

import { identity } from "../net/identity.js";
import { browserStore } from "./storage.js";

/** True until the visitor has become a player, or has finished or skipped `/learn`. */
export function isNewcomer() {
  return !identity() && !browserStore.read("learned");
}

export function noteLearned() {
  browserStore.write("learned", true);
}
