// stream.Writable.
(function (load) {
  const { coded, checkData, toBuffer } = load("common");
  const { Stream, inherit, closeIfDone, highWaterMarkOf, notImplemented } = load("stream_base");

  function Writable(options) {
    if (!(this instanceof Stream)) return new Writable(options);
    Stream.call(this, options);
    this.writableObjectMode = Boolean(options?.objectMode ?? options?.writableObjectMode);
    this.writableHighWaterMark = highWaterMarkOf(options, "writable", this.writableObjectMode);
    this.writableLength = this.writableCorked = 0;
    this.writableEnded = this.writableFinished = this.writableNeedDrain = false;
    this._writableState = {
      queue: [], first: 0, busy: false, flushing: false, finishing: false,
      decodeStrings: options?.decodeStrings !== false,
      encoding: options?.defaultEncoding ?? "utf8",
    };
  }

  // Calls one of the stream's hooks with a callback. A failure, thrown or passed, destroys the stream.
  function callHook(stream, hook, args, then) {
    const done = error => {
      if (error) stream.destroy(error);
      then(error ?? null);
    };
    try {
      stream[hook](...args, done);
    } catch (error) {
      done(error);
    }
  }

  function takeWrites(stream, state) {
    const writes = state.queue.slice(state.first, stream._writev ? undefined : state.first + 1);
    state.first += writes.length;
    if (state.first * 2 >= state.queue.length) [state.queue, state.first] = [state.queue.slice(state.first), 0];
    return writes;
  }

  // Hands over what waits. It is a loop, as hooks that answer at once would nest too deep.
  function flush(stream, state) {
    if (state.flushing) return;
    state.flushing = true;
    while (!state.busy && state.queue.length > state.first && !stream.writableCorked && !stream.destroyed) {
      const writes = takeWrites(stream, state);
      const single = writes.length === 1 && stream._write !== Writable.prototype._write || !stream._writev;
      state.busy = true;
      callHook(stream, single ? "_write" : "_writev", single ? [writes[0].chunk, writes[0].encoding] : [writes], error => {
        state.busy = false;
        for (const { size, callback } of writes) {
          stream.writableLength -= size;
          if (callback) queueMicrotask(() => callback(error));
        }
        flush(stream, state);
      });
    }
    state.flushing = false;
    if (state.busy || state.queue.length > state.first || stream.destroyed) return;
    if (stream.writableEnded) {
      finish(stream, state);
    } else if (stream.writableNeedDrain) {
      stream.writableNeedDrain = false;
      queueMicrotask(() => stream.emit("drain"));
    }
  }

  function finish(stream, state) {
    if (state.finishing) return;
    state.finishing = true;
    callHook(stream, "_final", [], () => queueMicrotask(() => {
      if (stream.destroyed) return;
      stream.writableFinished = true;
      stream.emit("finish");
      closeIfDone(stream);
    }));
  }

  const destroyedError = () => coded(Error, "ERR_STREAM_DESTROYED", "Cannot call write after a stream was destroyed");

  return inherit(Writable, Stream, {
    get writable() {
      return !this.destroyed && !this.writableEnded;
    },
    _write() {
      throw notImplemented("_write");
    },
    _final(done) {
      done();
    },
    // Tells the writes that a destroyed stream will never make.
    _abandon() {
      const { queue, first } = this._writableState;
      for (const { callback } of queue.splice(first)) callback?.(this.errored ?? destroyedError());
    },
    write(chunk, encoding, callback) {
      const state = this._writableState;
      if (typeof encoding === "function") [encoding, callback] = [undefined, encoding];
      if (chunk === null) throw coded(TypeError, "ERR_STREAM_NULL_VALUES", "May not write null values to stream");
      encoding ??= state.encoding;
      if (!this.writableObjectMode && (typeof chunk !== "string" || state.decodeStrings)) {
        chunk = toBuffer(checkData(chunk, "chunk"), encoding);
        encoding = "buffer";
      }
      if (this.writableEnded || this.destroyed) {
        const error = this.writableEnded ? coded(Error, "ERR_STREAM_WRITE_AFTER_END", "write after end") : destroyedError();
        if (callback) queueMicrotask(() => callback(error));
        this.destroy(error);
        return false;
      }
      const size = this.writableObjectMode ? 1 : chunk.length;
      this.writableLength += size;
      const hasRoom = this.writableLength < this.writableHighWaterMark;
      if (!hasRoom) this.writableNeedDrain = true;
      state.queue.push({ chunk, encoding, callback, size });
      if (!state.busy) flush(this, state);
      return hasRoom;
    },
    end(...args) {
      const callback = typeof args.at(-1) === "function" ? args.pop() : undefined;
      if (args[0] !== undefined && args[0] !== null) this.write(...args);
      if (callback) load("stream_base").finished(this, { readable: false }, error => callback(error ?? null));
      this.writableEnded = true;
      this.writableCorked = 0;
      flush(this, this._writableState);
      return this;
    },
    cork() {
      this.writableCorked++;
    },
    uncork() {
      if (this.writableCorked > 0 && --this.writableCorked === 0) flush(this, this._writableState);
    },
    setDefaultEncoding(encoding) {
      this._writableState.encoding = encoding;
      return this;
    },
  });
})
