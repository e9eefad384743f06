// Nothing is ever seen to be collected. The standard allows that, and a replay depends on it.
(function () {
  function checked(target, where) {
    if (Object(target) === target || (typeof target === "symbol" && Symbol.keyFor(target) === undefined)) return target;
    throw new TypeError(`Invalid ${where}: ${String(target)}`);
  }

  class WeakRef {
    #target;
    constructor(target) {
      this.#target = checked(target, "WeakRef: target");
    }
    deref() {
      return this.#target;
    }
  }

  class FinalizationRegistry {
    #tokens = new Set();
    constructor(cleanup) {
      if (typeof cleanup !== "function") throw new TypeError("FinalizationRegistry: cleanup must be callable");
    }
    register(target, _heldValue, token) {
      checked(target, "FinalizationRegistry.prototype.register: target");
      if (token !== undefined) this.#tokens.add(checked(token, "unregisterToken"));
    }
    unregister(token) {
      return this.#tokens.delete(checked(token, "unregisterToken"));
    }
  }

  for (const { name, prototype } of [WeakRef, FinalizationRegistry]) {
    Object.defineProperty(prototype, Symbol.toStringTag, { value: name, configurable: true });
  }
  return { WeakRef, FinalizationRegistry };
})
