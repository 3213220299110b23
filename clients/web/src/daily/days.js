/** The daily game's days, by the server's clock. */

import { socket } from "../net/socket.js";

export const DAY_MILLISECONDS = 86_400_000;
const CLOSING_MILLISECONDS = 3_600_000;

/** `YYYY-MM-DD`, in UTC. @param {number} time */
export const dayAt = (time) => new Date(time).toISOString().slice(0, 10);

export const today = () => dayAt(socket.now());

/** Attempts may be finished for an hour after their day's end. @param {string} day */
export const closeOf = (day) => Date.parse(day) + DAY_MILLISECONDS + CLOSING_MILLISECONDS;
