export * from "../state/room.js";
