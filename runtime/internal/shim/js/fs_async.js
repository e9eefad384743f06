// The asynchronous forms of an operation. The work is done at once, so operations
// happen in the order of their calls; only the answer waits for the event loop's next turn.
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

  const withPromise = operation => (...args) => new Promise((resolve, reject) => {
    try {
      setImmediate(resolve, operation(...args));
    } catch (error) {
      setImmediate(reject, error);
    }
  });

  return { withCallback, withPromise };
})
