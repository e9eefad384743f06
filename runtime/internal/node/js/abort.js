// AbortController and AbortSignal.
(function (load) {
  const { coded, checkInteger, tag, inspectAs } = load("errors");
  const { Event, EventTarget } = load("event_target");
  const DOMException = load("dom_exception");
  const permit = Symbol();
  let abort;

  class AbortSignal extends EventTarget {
    #aborted = false;
    #reason;
    #handler = null;
    #callHandler = event => this.#handler?.call(this, event);

    constructor(key) {
      if (key !== permit) throw coded(TypeError, "ERR_ILLEGAL_CONSTRUCTOR", "Illegal constructor");
      super();
    }
    get aborted() {
      return this.#aborted;
    }
    get reason() {
      return this.#reason;
    }
    get onabort() {
      return this.#handler;
    }
    set onabort(handler) {
      this.#handler = typeof handler === "function" ? handler : null;
      this.addEventListener("abort", this.#callHandler);
    }
    throwIfAborted() {
      if (this.#aborted) throw this.#reason;
    }

    static abort(reason) {
      return abort(new AbortSignal(permit), reason);
    }
    static timeout(delay) {
      const signal = new AbortSignal(permit);
      const expire = () => abort(signal, new DOMException("The operation was aborted due to timeout", "TimeoutError"));
      setTimeout(expire, checkInteger(delay, "delay", 0, 2 ** 32 - 1)).unref();
      return signal;
    }
    static any(signals) {
      const signal = new AbortSignal(permit);
      for (const source of signals) {
        if (source.aborted) return abort(signal, source.reason);
        source.addEventListener("abort", () => abort(signal, source.reason), { once: true });
      }
      return signal;
    }

    static {
      abort = (signal, reason = new DOMException("This operation was aborted", "AbortError")) => {
        if (signal.#aborted) return signal;
        signal.#aborted = true;
        signal.#reason = reason;
        signal.dispatchEvent(new Event("abort"));
        return signal;
      };
    }
  }

  class AbortController {
    #signal = new AbortSignal(permit);

    get signal() {
      return this.#signal;
    }
    abort(reason) {
      abort(this.#signal, reason);
    }
  }

  tag(AbortSignal, AbortController);
  inspectAs(AbortSignal, "aborted");
  inspectAs(AbortController, "signal");
  return { AbortSignal, AbortController };
})
