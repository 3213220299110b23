import { h } from "preact";

import { mount } from "../old/bridge.js";
import { Happening, NextHeat } from "./happening.js";

export const livePanels = ({ day }, me, signal) => ({
  heat: mount(h(NextHeat, { me }), signal),
  now: mount(h(Happening, { day, me }), signal),
});
