// The asynchronous forms of an operation. The work is done at once, so operations
// happen in the order of their calls; only the answer waits.
(function (load) {
  const { checkFunction } = load("common");

  // The callback gets the error or null, and then what report makes of the result.
  const withCallback = (operation, report = result => [result]) => (...args) => {
    const callback = checkFunction(args.pop(), "cb");
    let outcome;
    try {
      outcome = [null, ...report(operation(...args), args)];
    } catch (error) {
      if (/^ERR_(INVALID_ARG|OUT_OF_RANGE)/.test(error.code)) throw error;
      outcome = [error];
    }
    setImmediate(callback, ...outcome);
  };

  // A turn of the event loop costs as much as a small read, so a promise waits for one only now and
  // then: often enough that a loop of reads does not hold up timers and the answers of tools.
  const CALLS_IN_A_TURN = 32;
  let calls = 0;
  const withPromise = operation => (...args) => new Promise((resolve, reject) => {
    const settle = ++calls % CALLS_IN_A_TURN === 0 ? setImmediate : (how, outcome) => how(outcome);
    try {
      settle(resolve, operation(...args));
    } catch (error) {
      settle(reject, error);
    }
  });

  return { withCallback, withPromise };
})
