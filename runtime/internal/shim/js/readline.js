// The readline module, for the lines of a stream. There is no terminal.
(function (load, native) {
  const { wrongType, lacking } = load("common");
  const EventEmitter = native.module("events");

  class Interface extends EventEmitter {
    #split = native.lineSplitter();
    #started = false;
    #iterating = false;
    #batches = []; // of lines that the iterator has not reached
    #waiters = [];
    #failure;
    closed = false;

    constructor(options) {
      super();
      this.input = options?.input ?? options;
      if (typeof this.input?.on !== "function") throw wrongType("input", "a stream, such as fs.createReadStream(path)", this.input);
      this.input.on("error", error => {
        this.#failure = { error };
        this.#wake();
        if (!this.#iterating && (this.#started || this.listenerCount("error") > 0)) this.emit("error", error);
      });
      options.signal?.addEventListener("abort", () => this.close(), { once: true });
    }

    // Node starts at once, and loses the lines that come before anyone listens.
    #start() {
      if (this.#started) return;
      this.#started = true;
      if (this.#failure && !this.#iterating) queueMicrotask(() => this.emit("error", this.#failure.error));
      this.input.on("data", chunk => this.#deliver(this.#split(chunk))).on("end", () => {
        this.#deliver(this.#split());
        this.close();
      });
      this.input.resume();
    }

    #deliver(lines) {
      if (this.closed || lines.length === 0) return;
      if (this.listenerCount("line") > 0) for (let i = 0; i < lines.length; i++) this.emit("line", lines[i]);
      if (!this.#iterating) return;
      if (this.#batches.push(lines) > 1) this.input.pause();
      this.#wake();
    }

    #wake() {
      for (const wake of this.#waiters.splice(0)) wake();
    }

    on(event, listener) {
      if (event === "line" || event === "close") this.#start();
      return super.on(event, listener);
    }
    addListener(event, listener) {
      return this.on(event, listener);
    }
    pause() {
      this.input.pause();
      this.emit("pause");
      return this;
    }
    resume() {
      this.input.resume();
      this.emit("resume");
      return this;
    }
    close() {
      if (this.closed) return;
      this.closed = true;
      this.input.pause();
      this.#wake();
      this.emit("close");
    }

    // next runs for each line of files that have millions, so it does little. It gives a line
    // that is at hand without a promise, which await takes just as well and in half the time.
    [Symbol.asyncIterator]() {
      let lines = [];
      let at = 0;
      const next = () => (at < lines.length ? { value: lines[at++], done: false } : nextBatch());
      const nextBatch = () => {
        if (this.#batches.length > 0) {
          [lines, at] = [this.#batches.shift(), 0];
          if (this.#batches.length === 0 && !this.closed) this.input.resume();
          return next();
        }
        if (this.#failure) return Promise.reject(this.#failure.error);
        if (this.closed) return Promise.resolve({ value: undefined, done: true });
        return new Promise(wake => this.#waiters.push(wake)).then(next);
      };
      this.#iterating = true;
      this.#start();
      return {
        next,
        return: async value => {
          this.close();
          return { value, done: true };
        },
        [Symbol.asyncIterator]() {
          return this;
        },
      };
    }
  }

  const advice = "There is no terminal, and nobody to ask.";
  lacking(Interface.prototype, "readline", "question prompt setPrompt write", advice);
  const readline = { Interface, createInterface: options => new Interface(options) };
  readline.promises = readline;
  return lacking(readline, "readline", "clearLine clearScreenDown cursorTo moveCursor emitKeypressEvents", advice);
})
