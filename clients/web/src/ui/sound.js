/** A few short tones, made on the spot, for those who have turned sound on. */

import { setting } from "../app/settings.js";

const NOTE_SECONDS = 0.09;

/** Each sound's notes, in hertz. */
const TUNES = {
  move: [330],
  home: [523, 659],
  refused: [165, 147],
  count: [440],
  start: [587, 880],
  won: [523, 659, 784, 1047, 784, 1047],
};

/** @type {AudioContext | undefined} */
let context;

/** @param {keyof typeof TUNES} name */
export function sound(name) {
  if (setting("sound") !== "on") return;
  context ??= new AudioContext();
  void context.resume();
  for (const [index, frequency] of TUNES[name].entries()) {
    const start = context.currentTime + index * NOTE_SECONDS;
    const end = start + 2 * NOTE_SECONDS;
    const tone = new OscillatorNode(context, { type: "triangle", frequency });
    const volume = new GainNode(context);
    volume.gain.setValueAtTime(0.15, start).exponentialRampToValueAtTime(0.001, end);
    tone.connect(volume).connect(context.destination);
    tone.start(start);
    tone.stop(end);
  }
}
