// The perf_hooks module. Time counts from the program's first use of it.
(function (load, native) {
  const { lacking } = load("errors");
  let entries = [];

  function record(entryType, name, startTime, duration, detail = null) {
    const entry = { name: String(name), entryType, startTime, duration, detail };
    entries.push(entry);
    return entry;
  }

  function timeOf(mark) {
    if (typeof mark !== "string") return mark;
    const found = entries.findLast(entry => entry.entryType === "mark" && entry.name === mark);
    if (!found) throw new (load("dom_exception"))(`The "${mark}" performance mark has not been set`, "SyntaxError");
    return found.startTime;
  }

  function measure(name, startOrOptions, endMark) {
    const { start, end = endMark, duration, detail } = typeof startOrOptions === "object" ? startOrOptions ?? {} : { start: startOrOptions };
    const to = timeOf(end) ?? (start !== undefined && duration !== undefined ? timeOf(start) + duration : native.elapsed());
    const from = timeOf(start) ?? (duration === undefined ? 0 : to - duration);
    return record("measure", name, from, to - from, detail);
  }

  const matches = (entry, name, type) => (name === undefined || entry.name === name) && (type === undefined || entry.entryType === type);
  const select = (name, type) => entries.filter(entry => matches(entry, name, type)).sort((a, b) => a.startTime - b.startTime);
  const clearer = type => name => {
    entries = entries.filter(entry => !matches(entry, name, type));
  };

  const performance = lacking({
    timeOrigin: native.origin(),
    now: native.elapsed,
    mark: (name, options) => record("mark", name, options?.startTime ?? native.elapsed(), 0, options?.detail),
    measure,
    getEntries: () => select(),
    getEntriesByName: select,
    getEntriesByType: type => select(undefined, type),
    clearMarks: clearer("mark"),
    clearMeasures: clearer("measure"),
  }, "performance", "timerify eventLoopUtilization");

  return lacking({ performance }, "perf_hooks", "PerformanceObserver createHistogram monitorEventLoopDelay");
})
