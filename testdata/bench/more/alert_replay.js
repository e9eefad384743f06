class AlertRule {
  constructor(window, threshold, cooldown) {
    Object.assign(this, { window, threshold, cooldown, failures: [], fired: [] });
  }
  observe(line, result) {
    if (result !== "failed") return;
    this.failures.push(line);
    while (this.failures[0] <= line - this.window) this.failures.shift();
    const quiet = this.fired.length === 0 || line - this.fired.at(-1) >= this.cooldown;
    if (quiet && this.failures.length >= this.threshold) this.fired.push(line);
  }
}
const rules = [new AlertRule(10, 3, 100), new AlertRule(50, 11, 500), new AlertRule(100, 30, 500)];
const log = await tools.log({ lines: 10000 });
let lineNo = 0;
for (const line of log.trim().split("\n")) {
  const { result } = JSON.parse(line);
  lineNo++;
  for (const rule of rules) rule.observe(lineNo, result);
}
return rules.map(r => ({ rule: `${r.threshold} failures in ${r.window} lines`, alerts: r.fired.length, firstAt: r.fired[0] ?? null }));
