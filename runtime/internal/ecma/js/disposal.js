(function () {
  function SuppressedError(error, suppressed, message) {
    const made = Reflect.construct(Error, [message], new.target ?? SuppressedError);
    return Object.defineProperties(made, { error: hidden(error), suppressed: hidden(suppressed) });
  }
  const hidden = value => ({ value, writable: true, configurable: true });
  Object.setPrototypeOf(SuppressedError, Error);
  SuppressedError.prototype = Object.create(Error.prototype, {
    constructor: hidden(SuppressedError),
    name: hidden("SuppressedError"),
    message: hidden(""),
  });

  // Each stack's callbacks, until it is disposed.
  const pending = new WeakMap();

  function callbacksOf(stack) {
    if (!pending.has(stack)) throw new ReferenceError(`The ${stack[Symbol.toStringTag]} is already disposed`);
    return pending.get(stack);
  }

  function callable(value) {
    if (typeof value !== "function") throw new TypeError(`${String(value)} is not a function`);
    return value;
  }

  function takeCallbacks(stack) {
    const callbacks = pending.get(stack) ?? [];
    pending.delete(stack);
    return callbacks.reverse();
  }

  function throwAll(errors) {
    if (errors.length === 0) return;
    throw errors.reduce((earlier, later) => new SuppressedError(later, earlier, "An error was suppressed during disposal"));
  }

  class Stack {
    constructor() {
      pending.set(this, []);
    }
    get disposed() {
      return !pending.has(this);
    }
    use(resource) {
      const callbacks = callbacksOf(this);
      if (resource == null) return resource;
      const later = this instanceof AsyncDisposableStack ? resource[Symbol.asyncDispose] : undefined;
      callbacks.push(callable(later ?? resource[Symbol.dispose]).bind(resource));
      return resource;
    }
    adopt(value, dispose) {
      callbacksOf(this).push(callable(dispose).bind(undefined, value));
      return value;
    }
    defer(dispose) {
      callbacksOf(this).push(callable(dispose));
    }
    move() {
      const moved = this instanceof AsyncDisposableStack ? new AsyncDisposableStack() : new DisposableStack();
      pending.set(moved, callbacksOf(this));
      pending.delete(this);
      return moved;
    }
  }

  class DisposableStack extends Stack {
    dispose() {
      const errors = [];
      for (const callback of takeCallbacks(this)) {
        try {
          callback();
        } catch (error) {
          errors.push(error);
        }
      }
      throwAll(errors);
    }
  }

  class AsyncDisposableStack extends Stack {
    async disposeAsync() {
      const errors = [];
      for (const callback of takeCallbacks(this)) {
        try {
          await callback();
        } catch (error) {
          errors.push(error);
        }
      }
      throwAll(errors);
    }
  }

  Object.defineProperties(DisposableStack.prototype, {
    [Symbol.dispose]: hidden(DisposableStack.prototype.dispose),
    [Symbol.toStringTag]: hidden("DisposableStack"),
  });
  Object.defineProperties(AsyncDisposableStack.prototype, {
    [Symbol.asyncDispose]: hidden(AsyncDisposableStack.prototype.disposeAsync),
    [Symbol.toStringTag]: hidden("AsyncDisposableStack"),
  });
  return { SuppressedError, DisposableStack, AsyncDisposableStack };
})
