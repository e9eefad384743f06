const log = await tools.log({ lines: 300 });
const count = result => (log.match(new RegExp(`"result":"${result}"`, "g")) ?? []).length;
const [passed, failed, warnings] = ["success", "failed", "warning"].map(count);
const total = passed + failed + warnings;
const reasons = [];
if (failed / total > 0.05) reasons.push(`failure rate ${(failed / total * 100).toFixed(1)}% is above 5%`);
if (warnings > 50) reasons.push(`${warnings} warnings (limit 50)`);
return { verdict: reasons.length ? "FAIL" : "PASS", passed, failed, warnings, reasons };
