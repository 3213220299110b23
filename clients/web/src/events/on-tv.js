export { eventsFirst } from "../old/events/on-tv.js";
