// Local times around the changes of the clock, and fields past their range.
(function ({ below, pick, note, times }) {
  const days = [[2026, 2, 8], [2026, 10, 1], [2026, 3, 5], [2026, 9, 4], [2024, 1, 29], [99, 11, 31], [2060, 2, 14]];
  const odd = [NaN, undefined, null, "3", -1, 1.9, -0.5, 400, 1e9, Infinity];
  const value = () => (below(6) ? below(4) : pick(odd));
  const setters = ["FullYear", "Month", "Date", "Hours", "Minutes", "Seconds", "Milliseconds", "UTCHours", "UTCDate"];
  const shown = date => [+date, date.getTimezoneOffset(), date.getHours(), date.toJSON(), date.toUTCString(), String(date).split(" (")[0]];
  times(700, () => {
    const parts = [...pick(days), value(), pick([0, 15, 30, 45])].slice(0, 2 + below(6));
    const setter = `set${pick(setters)}`;
    const args = Array.from({ length: below(4) }, value);
    note([parts, setter, args], () => {
      const date = new Date(...parts);
      return [shown(date), date[setter](...args), shown(date)];
    });
  });
  for (const month of [0, 6]) note(month, () => [String(new Date(2026, month)), new Date(2026, month).toTimeString()]);
  const values = [null, undefined, true, "", [2026], [], 1n, Symbol.iterator, new Date(5), new Date(NaN), new String("Mar 8 2026"), { valueOf: () => 7 }, 8.64e15 + 1];
  values.forEach((given, i) => note(i, () => +new Date(given)));
})
