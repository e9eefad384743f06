// Event and EventTarget.
(function (load) {
  const { wrongType, tag, inspectAs } = load("errors");
  const states = new WeakMap();

  class Event {
    constructor(type, options) {
      states.set(this, {
        type: String(type), bubbles: Boolean(options?.bubbles), cancelable: Boolean(options?.cancelable), composed: Boolean(options?.composed),
        defaultPrevented: false, target: null, currentTarget: null, timeStamp: performance.now(), stopped: false,
      });
    }
    preventDefault() {
      states.get(this).defaultPrevented = this.cancelable;
    }
    stopImmediatePropagation() {
      states.get(this).stopped = true;
    }
    // Targets have no parents, so there is nothing to stop.
    stopPropagation() {}
  }
  for (const field of ["type", "bubbles", "cancelable", "composed", "defaultPrevented", "target", "currentTarget", "timeStamp"]) {
    Object.defineProperty(Event.prototype, field, { get() { return states.get(this)?.[field]; }, enumerable: true, configurable: true });
  }

  class CustomEvent extends Event {
    #detail;

    constructor(type, options) {
      super(type, options);
      this.#detail = options?.detail ?? null;
    }
    get detail() {
      return this.#detail;
    }
  }

  const captures = options => Boolean(typeof options === "object" ? options?.capture : options);

  class EventTarget {
    #entries = [];

    #find(type, listener, options) {
      return this.#entries.find(each => each.type === String(type) && each.listener === listener && each.capture === captures(options));
    }
    addEventListener(type, listener, options) {
      if (listener === null || listener === undefined || options?.signal?.aborted || this.#find(type, listener, options)) return;
      if (Object(listener) !== listener) throw wrongType("listener", "an instance of EventListener", listener);
      this.#entries.push({ type: String(type), listener, capture: captures(options), once: options?.once, removed: false });
      options?.signal?.addEventListener("abort", () => this.removeEventListener(type, listener, options), { once: true });
    }
    removeEventListener(type, listener, options) {
      const entry = this.#find(type, listener, options);
      if (!entry) return;
      entry.removed = true;
      this.#entries.splice(this.#entries.indexOf(entry), 1);
    }
    dispatchEvent(event) {
      const state = states.get(event);
      if (!state) throw wrongType("event", "an instance of Event", event);
      state.target = state.currentTarget = this;
      for (const entry of this.#entries.filter(each => each.type === state.type)) {
        if (entry.removed || state.stopped) continue;
        if (entry.once) this.removeEventListener(entry.type, entry.listener, entry.capture);
        try {
          if (typeof entry.listener === "function") entry.listener.call(this, event);
          else entry.listener.handleEvent(event);
        } catch (error) {
          // The other listeners still run, and the failure is an uncaught one.
          queueMicrotask(() => {
            throw error;
          });
        }
      }
      state.currentTarget = null;
      return !state.defaultPrevented;
    }
  }

  tag(Event, CustomEvent, EventTarget);
  inspectAs(Event, "type", "defaultPrevented", "cancelable", "timeStamp");
  return { Event, CustomEvent, EventTarget };
})
