export { eventOfOwnGame } from "../state/event.js";
