// For the hand-drawn daily page, until it is converted.
import { createElement as e } from "preact";

import { mount } from "../old/bridge.js";
import { NewRoom } from "./new-room.js";

export function enterNewRoom({ main, signal }, fields) {
  main.replaceChildren(mount(e(NewRoom, { fields }), signal));
}
