// For the hand-drawn daily page, until it is converted.
import { createElement as e } from "preact";

import { mount } from "../old/bridge.js";
import { ResultCard } from "./result-card.js";

export const resultCard = (room, seat, signal) => mount(e(ResultCard, { room, seat }), signal);
