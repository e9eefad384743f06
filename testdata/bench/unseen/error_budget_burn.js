const raw = await tools.log({ lines: 30000 });
const results = raw.trimEnd().split("\n").map(line => JSON.parse(line).result);
const failed = results.filter(r => r === "failed").length;

const report = [0.99, 0.95, 0.9, 0.75].map(slo => {
  const budget = Math.round(results.length * (1 - slo));
  let used = 0;
  const at = results.findIndex(r => r === "failed" && ++used > budget);
  return {
    slo: `${slo * 100}%`,
    budget,
    burnRate: Number((failed / budget).toFixed(2)),
    exhaustedAtLine: at === -1 ? null : at + 1,
  };
});
return { requests: results.length, failed, report };
