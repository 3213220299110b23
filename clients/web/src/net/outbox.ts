/**
 * Moves that the server has not stored yet. They outlive the tab, and all tabs share them.
 * A table keeps its game's under the room's id, and table/courier.ts sends what no table is sending.
 */

import { signal } from "@preact/signals";

import { Emitter } from "../app/emitter.js";
import { browserStore } from "../app/storage.js";
import { identity } from "./identity.js";

const PREFIX = "unsent.";

/** Commands that follow a seat's first `seq`, whose checksum is `line`. `at` is when they were kept. */
export interface Unsent {
  room: string;
  player: string | null;
  seq: number;
  line: number;
  moves: string[];
  at: number;
  /** Whether the last of these moves ends the game. */
  ended?: boolean;
  /** The game has no room yet, and `room` is the `key` that will make one. */
  offline?: { deal: number; variant: VariantName; ended: boolean };
}

/** Emits `change` for this tab's writes, and `elsewhere` for another's, each with the name. */
class Outbox extends Emitter {
  /** The names that a table in this tab is seeing to. */
  attended = new Set<string>();
  /** Counts the writes of all tabs, so that a component that lists the outbox follows them. */
  #writes = signal(0);

  constructor() {
    super();
    addEventListener("storage", ({ key }) => {
      const name = key?.split(PREFIX)[1];
      if (!name) return;
      this.#writes.value++;
      this.emit("elsewhere", name);
    });
  }

  read(name: string): Unsent | null {
    const unsent = browserStore.read(PREFIX + name);
    return Array.isArray(unsent?.moves) ? unsent : null;
  }

  /** Whether these moves would outlast the tab, which they do not where storage is forbidden or full. */
  isSaved(name: string) {
    return browserStore.isSaved(PREFIX + name);
  }

  write(name: string, unsent: Unsent | null) {
    browserStore.write(PREFIX + name, unsent);
    this.#writes.value++;
    this.emit("change", name);
  }

  /** Free a name for other moves, and leave those that it holds to the courier. */
  setAside(name: string) {
    const unsent = this.read(name);
    if (unsent) this.write(`${name} ${Math.random()}`, unsent);
  }

  /** Everyone's, oldest first. */
  all() {
    void this.#writes.value;
    const entries = browserStore.names(PREFIX).flatMap((key): [name: string, unsent: Unsent][] => {
      const name = key.slice(PREFIX.length);
      const unsent = this.read(name);
      return unsent ? [[name, unsent]] : [];
    });
    return entries.sort(([, one], [, other]) => one.at - other.at);
  }

  /** The present player's, with those of games played before this browser had a player. */
  own() {
    return this.all().filter(([, { player }]) => !player || player === identity()?.id);
  }

  /** How many of the player's moves are not saved yet. */
  count() {
    return this.own().reduce((sum, [, { moves }]) => sum + moves.length, 0);
  }
}

export const outbox = new Outbox();
