// Runs the plain generator that esbuild makes of an async one. It yields an Await where the program has an await:
// [0] is the value, and [1] says that it is a step of yield*.
(() => Await => {
  class AsyncGenerator {
    #steps;
    #waiting = []; // calls of next, return and throw, of which the first is under way

    constructor(steps) {
      this.#steps = steps;
    }
    next(value) {
      return this.#request("next", value);
    }
    return(value) {
      return this.#request("return", value);
    }
    throw(error) {
      return this.#request("throw", error);
    }
    [Symbol.asyncIterator]() {
      return this;
    }
    async [Symbol.asyncDispose]() {
      await this.return();
    }
    get [Symbol.toStringTag]() {
      return "AsyncGenerator";
    }

    #request(method, argument) {
      return new Promise((resolve, reject) => {
        if (this.#waiting.push({ method, argument, resolve, reject }) === 1) this.#resume(method, argument);
      });
    }
    #resume(method, argument) {
      let step;
      try {
        step = this.#steps[method](argument);
      } catch (error) {
        return this.#answer("reject", error);
      }
      const { value, done } = step;
      const fail = error => this.#resume("throw", error);
      if (!(value instanceof Await)) return Promise.resolve(value).then(value => this.#answer("resolve", { value, done }), fail);
      // A return stays one while yield* passes it on. An await in a finally block goes on with that block.
      const goOn = method === "return" && value[1] ? "return" : "next";
      Promise.resolve(value[0]).then(result => this.#resume(goOn, result), fail);
    }
    #answer(how, outcome) {
      this.#waiting.shift()[how](outcome);
      const next = this.#waiting[0];
      if (next) this.#resume(next.method, next.argument);
    }
  }
  return (receiver, args, body) => new AsyncGenerator(body.apply(receiver, args));
})
