/** The ratings of a room's people, and the record between two. */

import { api } from "../net/api.js";
import { useTask } from "./answers.js";

/** With null, nothing is asked. It is read again when the seats change hands. */
export function useRacers(room: Room | null) {
  const people = room?.seats.filter(({ kind }) => kind === "human") ?? [];
  const key = people.length ? `${room!.room} ${people.map(({ player }) => player.id)}` : null;
  const params = { room: room?.room ?? "" };
  return useTask(key, (signal) => api("GET /rooms/{room}/racers", { params, signal })).value;
}
