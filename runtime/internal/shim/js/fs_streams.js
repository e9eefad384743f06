// fs.ReadStream and fs.WriteStream.
(function (load, native) {
  const { checkCount, toBuffer } = load("common");
  const { pathOf, optionsOf } = load("fs_arguments");
  const { OpenFile, fileOf } = load("open_file");

  // Opens the stream's file at once, and tells of it, or of the failure, on a later turn.
  function open(stream, path, options, usualFlags) {
    const { fd, flags = usualFlags, mode, autoClose = true } = options;
    const borrowed = fd !== undefined && fd !== null;
    if (!borrowed) stream.path = pathOf(path);
    stream.pending = true;
    let file;
    try {
      file = borrowed ? fileOf(fd.fd ?? fd, "open") : new OpenFile(path, flags, mode);
    } catch (error) {
      setImmediate(() => stream.destroy(error));
      return undefined;
    }
    stream.fd = file.fd;
    stream._destroy = (error, done) => {
      if (autoClose) {
        // A stream that did not reach its end must not replace a file with a part of one.
        file.close(!stream.writableFinished);
        if (fd?.fd) fd.fd = -1;
      }
      done(error);
    };
    setImmediate(() => {
      stream.pending = false;
      if (borrowed || stream.destroyed) return;
      stream.emit("open", file.fd);
      stream.emit("ready");
    });
    return file;
  }

  class ReadStream extends load("readable") {
    #file;
    #position;
    #left;
    bytesRead = 0;

    constructor(path, options) {
      options = optionsOf(options);
      const { start, end = Infinity, highWaterMark, encoding, signal } = options;
      super({ highWaterMark, encoding, signal });
      this.#position = start === undefined ? undefined : checkCount(start, "start");
      this.#left = end === Infinity ? end : checkCount(checkCount(end, "end") - (start ?? 0), "end") + 1;
      this.#file = open(this, path, options, "r");
    }
    _read(size) {
      if (!this.#file) return;
      setImmediate(() => {
        if (this.destroyed) return;
        let data;
        try {
          data = this.#file.read(Math.min(size, this.#left), this.#position);
        } catch (error) {
          this.destroy(error);
          return;
        }
        this.bytesRead += data.length;
        this.#left -= data.length;
        if (this.#position !== undefined) this.#position += data.length;
        this.push(data.length > 0 ? data : null);
      });
    }
    close(callback) {
      if (callback) this.once("close", callback);
      this.destroy();
    }
  }

  const LARGEST_WRITE = 16 << 20;

  class WriteStream extends load("writable") {
    #file;
    #position;
    bytesWritten = 0;

    constructor(path, options) {
      options = optionsOf(options);
      const { start, highWaterMark, encoding, signal } = options;
      super({ highWaterMark, defaultEncoding: encoding, signal, decodeStrings: false });
      this.#position = start === undefined ? undefined : checkCount(start, "start");
      this.#file = open(this, path, options, "w");
      // process.exit() can come before the event loop has written everything.
      if (this.#file) native.lastTasks.push(() => this.destroyed || this.#store(this._writableState.queue.splice(0)));
    }
    #store(writes) {
      // Joining text first spares a Buffer for each line.
      const isText = writes.every(({ chunk, encoding }) => typeof chunk === "string" && encoding === "utf8");
      const data = isText
        ? Buffer.from(writes.map(({ chunk }) => chunk).join(""))
        : Buffer.concat(writes.map(({ chunk, encoding }) => toBuffer(chunk, encoding)));
      for (let at = 0; at < data.length; at += LARGEST_WRITE) {
        const written = this.#file.write(data.subarray(at, at + LARGEST_WRITE), this.#position);
        this.bytesWritten += written;
        if (this.#position !== undefined) this.#position += written;
      }
    }
    _writev(writes, done) {
      if (!this.#file) return;
      this.#store(writes);
      setImmediate(done); // what comes in the meantime goes to the host in one piece
    }
    _final(done) {
      if (!this.#file) return;
      this.#file.commit?.();
      setImmediate(done);
    }
    close(callback) {
      if (callback) this.once("close", callback);
      if (!this.writableEnded) this.end();
    }
  }

  return { ReadStream, WriteStream };
})
