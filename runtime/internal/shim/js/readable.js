// stream.Readable.
(function (load, native) {
  const { coded, wrongType, checkData, toBuffer, lacking, asyncIterator } = load("common");
  const { Stream, inherit, closeIfDone, finished, highWaterMarkOf, notImplemented } = load("stream_base");

  function Readable(options) {
    if (!(this instanceof Readable)) return new Readable(options);
    Stream.call(this, options);
    this.readableObjectMode = Boolean(options?.objectMode ?? options?.readableObjectMode);
    this.readableHighWaterMark = highWaterMarkOf(options, "readable", this.readableObjectMode);
    this.readableLength = 0;
    this.readableFlowing = this.readableEncoding = null;
    this.readableEnded = false;
    // wanted is how much must be at hand before _read is left alone. It is 0 until someone reads.
    this._readableState = { chunks: [], first: 0, wanted: 0, ended: false, reading: false, scheduled: false, fresh: false, pipes: new Map() };
    if (options?.encoding) this.setEncoding(options.encoding);
  }

  const sizeOf = (stream, chunk) => (stream.readableObjectMode ? 1 : chunk.length);

  function keep(stream, chunk) {
    if (sizeOf(stream, chunk) === 0) return;
    stream._readableState.chunks.push(chunk);
    stream.readableLength += sizeOf(stream, chunk);
  }

  function takeChunk(stream) {
    const state = stream._readableState;
    const chunk = state.chunks[state.first];
    state.chunks[state.first++] = undefined; // shift would move all the others
    if (state.first * 2 >= state.chunks.length) [state.chunks, state.first] = [state.chunks.slice(state.first), 0];
    stream.readableLength -= sizeOf(stream, chunk);
    return chunk;
  }

  function putBack(stream, chunk) {
    const state = stream._readableState;
    if (state.first > 0) state.chunks[--state.first] = chunk;
    else state.chunks.unshift(chunk);
    stream.readableLength += sizeOf(stream, chunk);
  }

  function takeBytes(stream, size) {
    const parts = [];
    for (let left = size; left > 0; left -= parts.at(-1).length) {
      const chunk = takeChunk(stream);
      if (chunk.length > left) putBack(stream, chunk.slice(left));
      parts.push(chunk.length > left ? chunk.slice(0, left) : chunk);
    }
    return parts.length === 1 ? parts[0] : stream.readableEncoding ? parts.join("") : Buffer.concat(parts);
  }

  // Has advance run soon. All events come from there, so none comes inside a call of the program's.
  function schedule(stream, wanted = 0) {
    const state = stream._readableState;
    state.wanted = Math.max(state.wanted, wanted);
    if (state.scheduled) return;
    state.scheduled = true;
    queueMicrotask(() => {
      state.scheduled = false;
      advance(stream, state);
    });
  }
  const startReading = stream => schedule(stream, Math.max(stream.readableHighWaterMark, 1));

  function advance(stream, state) {
    while (stream.readableFlowing && stream.readableLength > 0 && !stream.destroyed) stream.emit("data", takeChunk(stream));
    if (stream.destroyed || state.wanted === 0) return;
    if (state.fresh && !stream.readableFlowing) {
      state.fresh = false;
      stream.emit("readable");
    }
    if (!state.ended) {
      refill(stream, state);
    } else if (stream.readableLength === 0 && !stream.readableEnded && !stream.destroyed) {
      stream.readableEnded = true;
      stream.emit("end");
      closeIfDone(stream);
    }
  }

  function refill(stream, state) {
    if (state.reading || state.ended || stream.destroyed || stream.readableLength >= state.wanted) return;
    state.reading = true;
    try {
      stream._read(state.wanted);
    } catch (error) {
      stream.destroy(error);
    }
  }

  inherit(Readable, Stream, {
    get readable() {
      return !this.destroyed && !this.readableEnded;
    },
    _read() {
      throw notImplemented("_read");
    },
    push(chunk, encoding) {
      const state = this._readableState;
      state.reading = false;
      state.fresh = true;
      if (chunk === null) {
        if (state.decoder && !this.readableObjectMode) keep(this, state.decoder.end());
        state.ended = true;
      } else if (state.ended) {
        this.destroy(coded(Error, "ERR_STREAM_PUSH_AFTER_EOF", "stream.push() after EOF"));
      } else if (this.readableObjectMode) {
        keep(this, state.decoder && chunk instanceof Uint8Array ? state.decoder.write(chunk) : chunk);
      } else if (chunk !== undefined) {
        const bytes = toBuffer(checkData(chunk, "chunk"), encoding);
        keep(this, state.decoder ? state.decoder.write(bytes) : bytes);
      }
      schedule(this);
      return !state.ended && this.readableLength < this.readableHighWaterMark;
    },
    unshift(chunk) {
      putBack(this, this.readableObjectMode || this.readableEncoding ? chunk : toBuffer(chunk));
      this._readableState.fresh = true;
      schedule(this);
    },
    read(size) {
      const state = this._readableState;
      schedule(this, Math.max(this.readableHighWaterMark, size ?? 0, 1));
      refill(this, state);
      const tooFew = !this.readableObjectMode && size > this.readableLength && !state.ended;
      if (this.destroyed || this.readableLength === 0 || size === 0 || tooFew) return null;
      const chunk = this.readableObjectMode ? takeChunk(this) : takeBytes(this, Math.min(size ?? Infinity, this.readableLength));
      this.emit("data", chunk);
      return chunk;
    },
    setEncoding(encoding) {
      const state = this._readableState;
      const waiting = [];
      while (this.readableLength > 0) waiting.push(takeChunk(this));
      state.decoder = new (native.module("string_decoder").StringDecoder)(encoding);
      this.readableEncoding = state.decoder.encoding;
      for (const chunk of waiting) keep(this, chunk instanceof Uint8Array ? state.decoder.write(chunk) : chunk);
      return this;
    },
    on(event, listener) {
      Stream.prototype.on.call(this, event, listener);
      if (event === "data" && this.readableFlowing !== false) this.resume();
      if (event === "readable") startReading(this.pause());
      return this;
    },
    addListener(event, listener) {
      return this.on(event, listener);
    },
    pause() {
      this.readableFlowing = false;
      return this;
    },
    resume() {
      this.readableFlowing = this.listenerCount("readable") === 0;
      startReading(this);
      return this;
    },
    isPaused() {
      return this.readableFlowing === false;
    },

    pipe(destination, options) {
      const { pipes } = this._readableState;
      const pipe = {
        full: false,
        data: chunk => {
          if (destination.write(chunk) !== false) return;
          pipe.full = true;
          this.pause();
        },
        end: () => options?.end === false || destination._isStdio || destination.end(),
        drain: () => {
          pipe.full = false;
          if (pipes.size > 0 && ![...pipes.values()].some(each => each.full)) this.resume();
        },
        close: () => this.unpipe(destination),
      };
      pipes.set(destination, pipe);
      destination.on("drain", pipe.drain).on("close", pipe.close).emit("pipe", this);
      if (this.readableEnded) queueMicrotask(pipe.end);
      this.on("data", pipe.data).on("end", pipe.end).resume();
      return destination;
    },
    unpipe(only) {
      const { pipes } = this._readableState;
      for (const [destination, pipe] of [...pipes]) {
        if (only && destination !== only) continue;
        pipes.delete(destination);
        this.off("data", pipe.data).off("end", pipe.end);
        destination.off("drain", pipe.drain).off("close", pipe.close).emit("unpipe", this);
        if (pipes.size === 0) this.pause();
        else pipe.drain();
      }
      return this;
    },

    [Symbol.asyncIterator]() {
      let wake, outcome;
      this.on("readable", () => wake?.());
      finished(this, { writable: false }, error => {
        outcome = { error };
        wake?.();
      });
      return asyncIterator(async () => {
        for (;;) {
          const value = this.read();
          if (value !== null) return { value, done: false };
          if (outcome?.error) throw outcome.error;
          if (outcome) return { value: undefined, done: true };
          await new Promise(resolve => (wake = resolve));
        }
      }, () => this.destroy());
    },
    async forEach(action) {
      for await (const chunk of this) await action(chunk);
    },
    async toArray() {
      const chunks = [];
      for await (const chunk of this) chunks.push(chunk);
      return chunks;
    },
  });
  lacking(Readable.prototype, "readable", "map filter flatMap take drop reduce find some every compose wrap", "Use for await, or toArray().");

  Readable.from = function (source, options) {
    const items = typeof source === "string" || source instanceof Uint8Array ? [source] : source;
    const iterate = items?.[Symbol.asyncIterator] ?? items?.[Symbol.iterator];
    if (!iterate) throw wrongType("iterable", "an instance of Iterable", source);
    const iterator = iterate.call(items);
    return new Readable({
      objectMode: true,
      highWaterMark: 1,
      ...options,
      async read() {
        try {
          const { value, done } = await iterator.next();
          if (value === null && !done) throw coded(TypeError, "ERR_STREAM_NULL_VALUES", "May not write null values to stream");
          if (!this.destroyed) this.push(done ? null : await value);
        } catch (error) {
          this.destroy(error);
        }
      },
      destroy(error, done) {
        Promise.resolve(iterator.return?.()).then(() => done(error), done);
      },
    });
  };
  Readable.fromWeb = (stream, options) => Readable.from(stream, { objectMode: false, highWaterMark: undefined, ...options });

  return lacking(Readable, "Readable", "toWeb", "Use for await.");
})
