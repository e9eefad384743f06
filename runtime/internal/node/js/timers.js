// The timers and timers/promises modules.
(function (load) {
  const { aborted } = load("errors");

  const wait = (start, clear, value, { signal, ref = true } = {}) => new Promise((resolve, reject) => {
    if (signal?.aborted) throw aborted(signal);
    const timer = start(() => {
      signal?.removeEventListener("abort", cancel);
      resolve(value);
    });
    function cancel() {
      clear(timer);
      reject(aborted(signal));
    }
    signal?.addEventListener("abort", cancel, { once: true });
    if (!ref) timer.unref();
  });

  const sleep = (delay, value, options) => wait(done => setTimeout(done, delay), clearTimeout, value, options);

  // Ticks fall at fixed times from the first read, however long the loop's body takes.
  function ticks(delay = 1, value, options) {
    let due;
    let done = false;
    return {
      async next() {
        if (done) return { value: undefined, done };
        due = (due ?? performance.now()) + delay;
        return { value: await sleep(Math.max(0, due - performance.now()), value, options), done: false };
      },
      async return() {
        done = true;
        return { value: undefined, done };
      },
      [Symbol.asyncIterator]() {
        return this;
      },
    };
  }

  const promises = {
    setTimeout: sleep,
    setImmediate: (value, options) => wait(setImmediate, clearImmediate, value, options),
    setInterval: ticks,
    scheduler: { wait: (delay, options) => sleep(delay, undefined, options), yield: () => promises.setImmediate() },
  };
  return { setTimeout, clearTimeout, setInterval, clearInterval, setImmediate, clearImmediate, promises };
})
