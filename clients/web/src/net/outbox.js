/**
 * Moves that the server has not stored yet. They outlive the tab, and all tabs share them.
 * A table keeps its game's under the room's id, and table/courier.js sends what no table is sending.
 */

import { signal } from "@preact/signals";

import { Emitter } from "../app/emitter.js";
import { browserStore } from "../app/storage.js";
import { identity } from "./identity.js";

const PREFIX = "unsent.";

/** Emits `change` for this tab's writes, and `elsewhere` for another's, each with the name. */
class Outbox extends Emitter {
  /** The names that a table in this tab is seeing to. @type {Set<string>} */
  attended = new Set();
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

  /** @param {string} name @returns {Unsent | null} */
  read(name) {
    const unsent = browserStore.read(PREFIX + name);
    return Array.isArray(unsent?.moves) ? unsent : null;
  }

  /** @param {string} name @param {Unsent | null} unsent */
  write(name, unsent) {
    browserStore.write(PREFIX + name, unsent);
    this.#writes.value++;
    this.emit("change", name);
  }

  /** Free a name for other moves, and leave those that it holds to the courier. @param {string} name */
  setAside(name) {
    const unsent = this.read(name);
    if (unsent) this.write(`${name} ${Math.random()}`, unsent);
  }

  /** A game that was played offline has its room now. @param {string} name @param {Room} room */
  assign(name, { room, seats }) {
    const unsent = this.read(name);
    if (!unsent) return;
    this.setAside(room);
    this.write(room, { ...unsent, room, player: seats[0].player.id, offline: undefined });
    this.write(name, null);
  }

  /** Everyone's, oldest first. @returns {[name: string, unsent: Unsent][]} */
  all() {
    void this.#writes.value;
    /** @type {[string, Unsent][]} */
    const entries = browserStore.names(PREFIX).flatMap((key) => {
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
