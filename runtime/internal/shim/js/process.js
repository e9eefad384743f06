// The process object: a run's own, with nothing of the host's process in it.
(function (load, native) {
  const { coded, checkFunction, cwd, lacking, lazily } = load("common");

  // console takes whole lines, so an unfinished one waits for its end or the run's.
  function output(fd, print) {
    const decoder = new (native.module("string_decoder").StringDecoder)();
    let unfinished = "";
    native.lastTasks.push(() => unfinished && print(unfinished));
    const stream = new (load("writable"))({
      decodeStrings: false,
      write(chunk, encoding, done) {
        const text = typeof chunk === "string" ? chunk : decoder.write(chunk);
        const end = text.lastIndexOf("\n");
        if (end >= 0) print(unfinished + text.slice(0, end));
        unfinished = end >= 0 ? text.slice(end + 1) : unfinished + text;
        done();
      },
    });
    return Object.assign(stream, { fd, _isStdio: true });
  }

  const noInput = () => coded(Error, "ERR_FEATURE_UNAVAILABLE_ON_PLATFORM", "A program has no standard input. Get data from a tool or a file.");

  const nanoseconds = () => BigInt(Math.round(performance.now() * 1e6));
  function hrtime([seconds, rest] = [0, 0]) {
    const passed = nanoseconds() - BigInt(seconds) * 1000000000n - BigInt(rest);
    return [Number(passed / 1000000000n), Number(passed % 1000000000n)];
  }
  hrtime.bigint = nanoseconds;

  const process = Object.assign(new (native.module("events"))(), {
    env: {},
    argv: ["node", "program.js"],
    execArgv: [],
    platform: "linux",
    arch: "x64",
    pid: 1,
    version: "v24.0.0",
    versions: { node: "24.0.0" },
    exitCode: undefined,
    cwd,
    hrtime,
    uptime: () => performance.now() / 1000,
    nextTick(callback, ...args) {
      checkFunction(callback, "callback");
      queueMicrotask(() => callback(...args));
    },
    emitWarning: warning => console.warn(`Warning: ${warning?.message ?? warning}`),
    getBuiltinModule: name => native.module(name),
    exit(code = process.exitCode) {
      process.exitCode = undefined;
      native.exit(Number(code ?? 0));
    },
  });

  native.lastTasks.push(() => {
    process.emit("exit", process.exitCode ?? 0);
    if (Number(process.exitCode ?? 0) !== 0) native.exit(Number(process.exitCode));
  });

  lazily(process, {
    stdout: () => output(1, line => console.log("%s", line)),
    stderr: () => output(2, line => console.error("%s", line)),
    stdin: () => new (load("readable"))({ read() { throw noInput(); } }),
  });
  lacking(process, "process", "chdir", "Use path.join with the folder instead.");
  lacking(process, "process", "memoryUsage cpuUsage resourceUsage kill umask", "A program cannot see the process that it runs in.");
  Object.defineProperty(process, Symbol.toStringTag, { value: "process" });
  return { process, noInput };
})
