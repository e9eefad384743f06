// What readable and writable streams share: their base class, and how they end.
// The classes are functions, so that old-style subclasses can call them.
(function (load, native) {
  const { coded, aborted } = load("common");
  const EventEmitter = native.module("events");

  function inherit(Class, Parent, members) {
    Object.setPrototypeOf(Class, Parent);
    Object.setPrototypeOf(Class.prototype, Parent.prototype);
    Object.defineProperties(Class.prototype, Object.getOwnPropertyDescriptors(members));
    return Class;
  }

  function Stream(options) {
    EventEmitter.call(this);
    if (this._ending) return; // a Duplex comes here twice
    this._ending = { auto: options?.autoDestroy !== false, announce: options?.emitClose !== false };
    this.destroyed = this.closed = false;
    this.errored = null;
    for (const hook of ["read", "write", "writev", "final", "transform", "flush", "destroy"]) {
      if (typeof options?.[hook] === "function") this[`_${hook}`] = options[hook];
    }
    if (options?.construct) throw coded(Error, "ERR_FEATURE_UNAVAILABLE_ON_PLATFORM", "A stream's construct option is not supported here. Set up first, then make the stream.");
    if (options?.signal) addAbortSignal(options.signal, this);
  }

  inherit(Stream, EventEmitter, {
    destroy(error) {
      if (this.destroyed) return this;
      this.destroyed = true;
      this.errored = error ?? null;
      const done = failure => queueMicrotask(() => {
        this.closed = true;
        this._abandon?.();
        if (failure) this.emit("error", (this.errored = failure));
        if (this._ending.announce) this.emit("close");
      });
      try {
        this._destroy(this.errored, done);
      } catch (failure) {
        done(failure);
      }
      return this;
    },
    _destroy(error, done) {
      done(error);
    },
  });

  function addAbortSignal(signal, stream) {
    const abort = () => stream.destroy(aborted(signal));
    if (signal.aborted) queueMicrotask(abort);
    else signal.addEventListener("abort", abort, { once: true });
    return stream;
  }

  // Destroys a stream when both of its sides are done.
  function closeIfDone(stream) {
    if (stream._ending.auto && stream.readableEnded !== false && stream.writableFinished !== false) stream.destroy();
  }

  // Calls callback once, when the given sides are done, or the stream fails or is destroyed first.
  function finished(stream, options, callback) {
    if (typeof options === "function") return finished(stream, {}, options);
    const { readable = true, writable = true } = options ?? {};
    const sidesDone = () => (!readable || stream.readableEnded !== false) && (!writable || stream.writableFinished !== false);
    let called = false;
    function report(error) {
      if (called) return;
      called = true;
      callback(error);
    }
    const onClose = () => report(stream.errored ?? (sidesDone() ? undefined : coded(Error, "ERR_STREAM_PREMATURE_CLOSE", "Premature close")));
    // A stream that is closing may yet fail, so its end is not the last word.
    const onSide = () => queueMicrotask(() => sidesDone() && (!stream.destroyed || !stream._ending.announce) && report());
    const listeners = Object.entries({ error: report, close: onClose, end: onSide, finish: onSide });
    for (const [event, listener] of listeners) stream.on(event, listener);
    queueMicrotask(stream.closed ? onClose : onSide);
    return () => listeners.forEach(([event, listener]) => stream.off(event, listener));
  }

  const highWaterMarkOf = (options, side, objectMode) => options?.highWaterMark ?? options?.[`${side}HighWaterMark`] ?? (objectMode ? 16 : 65536);

  const notImplemented = method => coded(Error, "ERR_METHOD_NOT_IMPLEMENTED", `The ${method}() method is not implemented`);

  return { Stream, inherit, addAbortSignal, closeIfDone, finished, highWaterMarkOf, notImplemented };
})
