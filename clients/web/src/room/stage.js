// For the hand-drawn event page, until it is converted.
import { createElement as e } from "preact";

import { mount, Old } from "../old/bridge.js";
import { RoomScenes } from "./scenes.js";

export const roomStyles = async () => {};

export function showRoom({ main, query, signal }, feed, commands, { title, ...parts }) {
  const around = { title };
  for (const [key, build] of Object.entries(parts)) around[key] = e(Old, { key, build });
  main.replaceChildren(mount(e(RoomScenes, { feed, query, around }), signal));
}
