/** Gives the TV to a live event while one is being played. */

import { pause } from "../../app/timers.js";
import { identity } from "../../net/identity.js";
import { track } from "../../old/track.js";
import { fill, h } from "../../old/dom.js";
import { stageOf } from "./course.js";
import { EventFeed } from "./feed.js";
import { inTurn } from "./redrawing.js";

const PODIUM_MILLISECONDS = 10_000;

/** @param {EventInfo} event @param {AbortSignal} signal */
async function eventPicture(event, signal) {
  const { projector, projectorStyles } = await import("./projector.js");
  await projectorStyles();
  signal.throwIfAborted();
  // A player who saw the boards could not enter the round, so a player has to ask for them.
  return projector(new EventFeed(event, signal), signal, { boards: !identity() });
}

/**
 * An element that shows the listed live event with the most players, and else the usual programme.
 * @param {AbortSignal} signal @param {(signal: AbortSignal) => Promise<Child>} usual
 */
export async function eventsFirst(signal, usual) {
  const element = h("div", { class: "events-first" });
  const nextSignal = inTurn(signal);
  /** @type {EventInfo[]} */
  let live = [];
  let changed = () => {};
  /** @param {{events: EventInfo[]}} answer */
  const receive = ({ events }) => {
    live = events.filter((each) => ["pause", "round"].includes(stageOf(each)) && each.entrants > 1);
    live.sort((one, other) => other.entrants - one.entrants);
    changed();
  };
  async function tune() {
    const [event, until] = [live.at(0), nextSignal()];
    fill(element, await (event ? eventPicture(event, until) : usual(until)));
    return event?.event;
  }
  /** @param {string | undefined} onAir */
  async function keepTuned(onAir) {
    const stays = () => (onAir ? live.some(({ event }) => event === onAir) : !live.length);
    for (;;) {
      while (stays()) await new Promise((resolve) => (changed = () => resolve(null)));
      await pause(onAir ? PODIUM_MILLISECONDS : 0, signal);
      // After a failure no such event is live, so it tries again.
      onAir = await tune().catch(() => "failed");
    }
  }
  await track("/events", signal, receive);
  void keepTuned(await tune());
  return element;
}
