import { h } from "preact";

import { mount } from "../old/bridge.js";
import { ClubsOfDay } from "./of-day.js";

export const clubsOfDay = (day, signal, { panel = false } = {}) =>
  mount(h(ClubsOfDay, { day, panel }), signal);
