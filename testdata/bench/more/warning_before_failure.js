const data = await tools.log({ lines: 18000 });
const events = data.trim().split(/\r?\n/).map(JSON.parse);
const LOOKBACK = 3;
let failures = 0, warned = 0, warnings = 0, followed = 0;
for (let i = 0; i < events.length; i++) {
  if (events[i].result === "failed") {
    failures++;
    if (events.slice(Math.max(0, i - LOOKBACK), i).some(e => e.result === "warning")) warned++;
  } else if (events[i].result === "warning") {
    warnings++;
    if (events.slice(i + 1, i + 1 + LOOKBACK).some(e => e.result === "failed")) followed++;
  }
}
const pct = (a, b) => (b ? `${((a / b) * 100).toFixed(1)}%` : "n/a");
return { failures, warnings, failuresWithEarlierWarning: pct(warned, failures), warningsFollowedByFailure: pct(followed, warnings) };
