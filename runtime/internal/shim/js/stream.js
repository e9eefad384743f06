// The stream module, with stream/promises and stream/consumers.
(function (load) {
  const { coded, checkFunction, toBuffer, lacking } = load("common");
  const { Stream, inherit, addAbortSignal, finished, notImplemented } = load("stream_base");
  const Readable = load("readable");
  const Writable = load("writable");

  function Duplex(options) {
    if (!(this instanceof Duplex)) return new Duplex(options);
    Readable.call(this, options);
    Writable.call(this, options);
  }
  const { constructor, ...writing } = Object.getOwnPropertyDescriptors(Writable.prototype);
  Object.defineProperties(inherit(Duplex, Readable, {}).prototype, writing);
  Object.defineProperty(Writable, Symbol.hasInstance, {
    value(object) {
      return this.prototype.isPrototypeOf(object) || (this === Writable && object instanceof Duplex);
    },
  });

  function Transform(options) {
    if (!(this instanceof Transform)) return new Transform(options);
    Duplex.call(this, options);
  }
  inherit(Transform, Duplex, {
    _transform() {
      throw notImplemented("_transform");
    },
    _write(chunk, encoding, done) {
      this._transform(chunk, encoding, (error, output) => {
        if (!error && output !== undefined && output !== null) this.push(output);
        // With enough waiting to be read, the writer waits too.
        if (error || this.writableEnded || this.readableLength < this.readableHighWaterMark) done(error);
        else this._resumeWriting = done;
      });
    },
    _read() {
      const done = this._resumeWriting;
      this._resumeWriting = undefined;
      done?.();
    },
    _flush(done) {
      done();
    },
    _final(done) {
      this._flush((error, output) => {
        if (!error && output !== undefined && output !== null) this.push(output);
        if (!error) this.push(null);
        done(error);
      });
    },
  });

  function PassThrough(options) {
    if (!(this instanceof PassThrough)) return new PassThrough(options);
    Transform.call(this, options);
  }
  inherit(PassThrough, Transform, {
    _transform(chunk, encoding, done) {
      done(null, chunk);
    },
  });

  const asStream = source => (typeof source?.pipe === "function" ? source : Readable.from(source));

  // A stage is a stream, an iterable (first only), or a function from the stage before to an iterable or, last, a promise.
  function connect(stages, { signal, end } = {}, callback) {
    if (stages.length === 1 && Array.isArray(stages[0])) [stages] = stages;
    if (stages.length < 2) throw coded(TypeError, "ERR_MISSING_ARGS", 'The "streams" argument must be specified');
    const streams = [];
    let over = false;
    function settle(error, value) {
      if (over) return;
      over = true;
      if (error) for (const stream of streams) if (!stream._isStdio) stream.destroy();
      callback(error, value);
    }
    let previous;
    for (const [i, stage] of stages.entries()) {
      const isLast = i === stages.length - 1;
      const made = typeof stage === "function" ? (i === 0 ? stage({ signal }) : stage(previous, { signal })) : stage;
      if (isLast && typeof made?.then === "function") {
        made.then(value => settle(undefined, value), settle);
        return made;
      }
      const written = i > 0 && made === stage;
      const stream = written ? previous.pipe(stage, { end: !isLast || end }) : asStream(made);
      const staysOpen = isLast && written && (end === false || stream._isStdio);
      if (signal) addAbortSignal(signal, stream);
      if (staysOpen) finished(previous, { writable: false }, settle);
      if (isLast && !written) stream.resume();
      finished(stream, { readable: !isLast || !written, writable: written }, error => (error || isLast) && settle(error));
      streams.push((previous = stream));
    }
    return previous;
  }

  function pipeline(...stages) {
    const callback = checkFunction(stages.pop(), "callback");
    return connect(stages, undefined, callback);
  }

  const promised = start => new Promise((resolve, reject) => start((error, value) => (error ? reject(error) : resolve(value))));
  const promises = {
    pipeline(...stages) {
      const last = stages.at(-1);
      const options = typeof last === "object" && !last?.on && !Array.isArray(last) ? stages.pop() : undefined;
      return promised(callback => connect(stages, options, callback));
    },
    finished: (stream, options) => promised(callback => finished(stream, options, callback)),
  };
  pipeline[Symbol.for("nodejs.util.promisify.custom")] = promises.pipeline;

  const consumers = {
    buffer: async stream => Buffer.concat((await Readable.from(stream).toArray()).map(chunk => toBuffer(chunk))),
    arrayBuffer: async stream => new Uint8Array(await consumers.buffer(stream)).buffer,
    text: async stream => new TextDecoder().decode(await consumers.buffer(stream)),
    json: async stream => JSON.parse(await consumers.text(stream)),
  };

  Object.assign(Stream, { Stream, Readable, Writable, Duplex, Transform, PassThrough, pipeline, finished, addAbortSignal, promises });
  return { module: lacking(Stream, "stream", "compose duplexPair", "Use pipeline."), promises, consumers };
})
