// The events module.
(function (load) {
  const { coded, aborted, checkType, lacking } = load("errors");
  const errorMonitor = Symbol("events.errorMonitor");

  // A function, so that old-style subclasses can call it. They may also forget to.
  function EventEmitter(options) {
    table(this);
    if (options?.captureRejections) capturing.add(this);
  }
  const capturing = new WeakSet();

  function table(emitter) {
    if (!Object.hasOwn(emitter, "_events")) emitter._events = Object.create(null);
    return emitter._events;
  }

  // Lists are replaced and never changed, so an emit under way keeps its listeners.
  function add(emitter, type, listener, first) {
    checkType(listener, "listener", "function");
    const events = table(emitter);
    if (events.newListener) emitter.emit("newListener", type, listener.listener ?? listener);
    const others = events[type] ?? [];
    events[type] = first ? [listener].concat(others) : others.concat(listener);
    return emitter;
  }

  function onlyOnce(emitter, type, listener) {
    checkType(listener, "listener", "function");
    let fired = false;
    function wrapper(...args) {
      if (fired) return undefined;
      fired = true;
      emitter.removeListener(type, wrapper);
      return listener.apply(emitter, args);
    }
    wrapper.listener = listener;
    return wrapper;
  }

  function unhandled(error) {
    if (error instanceof Error) return error;
    const made = coded(Error, "ERR_UNHANDLED_ERROR", `Unhandled error. (${load("inspect").inspect(error)})`);
    return Object.assign(made, { context: error });
  }

  const proto = Object.assign(EventEmitter.prototype, {
    addListener(type, listener) {
      return add(this, type, listener, false);
    },
    prependListener(type, listener) {
      return add(this, type, listener, true);
    },
    once(type, listener) {
      return this.on(type, onlyOnce(this, type, listener));
    },
    prependOnceListener(type, listener) {
      return this.prependListener(type, onlyOnce(this, type, listener));
    },
    removeListener(type, listener) {
      checkType(listener, "listener", "function");
      const events = table(this);
      const listeners = events[type] ?? [];
      const index = listeners.findLastIndex(each => each === listener || each.listener === listener);
      if (index < 0) return this;
      if (listeners.length === 1) delete events[type];
      else events[type] = listeners.toSpliced(index, 1);
      if (events.removeListener) this.emit("removeListener", type, listener.listener ?? listener);
      return this;
    },
    removeAllListeners(type) {
      const announcedLast = (a, b) => (a === "removeListener") - (b === "removeListener");
      for (const each of type === undefined ? this.eventNames().sort(announcedLast) : [type]) {
        for (const listener of this.rawListeners(each).reverse()) this.removeListener(each, listener);
      }
      return this;
    },
    emit(type, ...args) {
      const events = table(this);
      if (type === "error") {
        if (events[errorMonitor]) this.emit(errorMonitor, ...args);
        if (!events.error) throw unhandled(args[0]);
      }
      const listeners = events[type];
      if (!listeners) return false;
      for (let i = 0; i < listeners.length; i++) {
        const result = listeners[i].apply(this, args);
        if (result instanceof Promise && type !== "error" && capturing.has(this)) result.catch(error => this.emit("error", error));
      }
      return true;
    },
    rawListeners(type) {
      return [...(table(this)[type] ?? [])];
    },
    listeners(type) {
      return this.rawListeners(type).map(each => each.listener ?? each);
    },
    listenerCount(type, listener) {
      return listener ? this.listeners(type).filter(each => each === listener).length : table(this)[type]?.length ?? 0;
    },
    eventNames() {
      return Reflect.ownKeys(table(this));
    },
    setMaxListeners(count) {
      this._maxListeners = count;
      return this;
    },
    getMaxListeners() {
      return this._maxListeners ?? EventEmitter.defaultMaxListeners;
    },
  });
  proto.on = proto.addListener;
  proto.off = proto.removeListener;

  // Listens to an emitter or an EventTarget, and to what ends the wait. Returns a function that stops it.
  function watch(source, type, signal, onEvent, onFailure, closers = [], onClose) {
    const stops = [];
    function listen(target, name, listener) {
      const [on, off] = target.on ? ["on", "removeListener"] : ["addEventListener", "removeEventListener"];
      target[on](name, listener);
      stops.push(() => target[off](name, listener));
    }
    if (signal?.aborted) throw aborted(signal);
    listen(source, type, onEvent);
    if (source.on && type !== "error") listen(source, "error", onFailure);
    if (signal) listen(signal, "abort", () => onFailure(aborted(signal)));
    for (const name of closers) listen(source, name, onClose);
    return () => stops.forEach(stop => stop());
  }

  const once = (source, type, options) => new Promise((resolve, reject) => {
    const stop = watch(source, type, options?.signal, (...args) => {
      stop();
      resolve(args);
    }, error => {
      stop();
      reject(error);
    });
  });

  function on(source, type, options) {
    const END = { value: undefined, done: true };
    const unread = [];
    const readers = [];
    let ended = false;
    let failure;
    function end(...error) {
      stop();
      ended = true;
      if (error.length > 0 && readers.length > 0) readers.shift().reject(error[0]);
      else if (error.length > 0) failure = error;
      for (const reader of readers.splice(0)) reader.resolve(END);
    }
    const stop = watch(source, type, options?.signal, (...value) => {
      if (readers.length > 0) readers.shift().resolve({ done: false, value });
      else unread.push(value);
    }, end, options?.close, () => end());
    return {
      next: () => new Promise((resolve, reject) => {
        if (unread.length > 0) resolve({ done: false, value: unread.shift() });
        else if (failure?.length > 0) reject(failure.pop());
        else if (ended) resolve(END);
        else readers.push({ resolve, reject });
      }),
      async return() {
        end();
        return END;
      },
      [Symbol.asyncIterator]() {
        return this;
      },
    };
  }

  Object.assign(EventEmitter, {
    EventEmitter, errorMonitor, once, on,
    defaultMaxListeners: 10,
    listenerCount: (emitter, type) => emitter.listenerCount(type),
    getEventListeners: (emitter, type) => emitter.listeners(type),
    getMaxListeners: emitter => emitter.getMaxListeners(),
    setMaxListeners(count, ...targets) {
      if (targets.length === 0) EventEmitter.defaultMaxListeners = count;
      for (const target of targets) target.setMaxListeners?.(count);
    },
  });
  return lacking(EventEmitter, "events", "addAbortListener EventEmitterAsyncResource");
})
