// Loaded with --import before a server that would listen on every interface at a fixed port.
// It moves the server to a free port on loopback, and prints that port.
import { Server } from "node:net";

const listen = Server.prototype.listen;
Server.prototype.listen = function (...args) {
  this.once("listening", () => console.log(`loopback port ${this.address().port}`));
  return listen.call(this, 0, "127.0.0.1", args.find(arg => typeof arg === "function"));
};
