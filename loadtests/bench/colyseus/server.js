// A peer: a Colyseus room with no rules, whose messages have cellrace's shape and size.
// Given the URL of a Redis, it appends each move there before it answers. Otherwise it stores nothing.
import { Room, Server } from "@colyseus/core";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { Redis } from "ioredis";

const TALLY = { status: "playing", home: 0, moves: 0, undos: 0, hints: 0, score: 0 };
const STEPS = [["QD", "a"]];
const MESSAGE = "m";

const redis = process.argv[2] && new Redis(process.argv[2], { enableAutoPipelining: true });

class Race extends Room {
  v = 0;
  seats = [];

  onCreate() {
    // There is no schema state to patch, so a timer for each room would only cost CPU.
    this.patchRate = null;
    this.onMessage("play", (client, request) => this.play(client, request));
    this.onMessage("ready", (client, request) => this.show(client, request.ref));
  }

  onJoin(client, options) {
    if (options.t !== "watch") this.seats.push(client);
    this.show(client, options.ref);
  }

  show(client, ref) {
    const you = this.seats.includes(client) ? this.seats.indexOf(client) : null;
    client.send(MESSAGE, { t: "room", room: this.roomId, v: this.v, phase: "playing", you, ref });
  }

  play(client, { seq, move }) {
    if (!redis) return this.answer(client, seq, move);
    // Redis answers in order, so the moves of a room keep theirs.
    const stored = `${this.seats.indexOf(client)}${move} `;
    redis.append(this.roomId, stored).then(() => this.answer(client, seq, move));
  }

  answer(client, seq, move) {
    const room = this.roomId;
    const v = ++this.v;
    const seat = this.seats.indexOf(client);
    const rival = this.seats[1 - seat];
    const played = { t: "played", room, v, seat, seq, move, steps: STEPS, tally: TALLY };
    client.send(MESSAGE, played);
    rival.send(MESSAGE, { t: "progress", room, v, seat, tally: TALLY });
    if (this.clients.length > 2) this.broadcast(MESSAGE, played, { except: this.seats });
  }
}

// It pings as often as uvicorn does, rather than every 3 s.
const transport = new WebSocketTransport({ pingInterval: 20_000 });
const server = new Server({ transport, greet: false, gracefullyShutdown: false });
server.define("race", Race);
await server.listen(0, "127.0.0.1", 4096);
console.log(`Colyseus is ready at http://127.0.0.1:${transport.server.address().port}`);
