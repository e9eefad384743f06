const log = await tools.log({ lines: 5000 });
const LEVEL = { failed: "error", warning: "warn" };
const report = log
  .trim()
  .split("\n")
  .map(line => JSON.parse(line))
  .filter(({ result }) => result in LEVEL)
  .map(({ result, text }) => `[${LEVEL[result].toUpperCase().padEnd(5)}] ${text.replace(/我是第(\d+)行/, "I am line $1")}`);
return { count: report.length, preview: report.slice(0, 8).join("\n") };
