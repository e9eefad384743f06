// Jobs go round-robin to 8 workers. Does one of them fail more than the others?
const WORKERS = 8;
const data = await tools.log({ lines: 60000 });
const total = new Array(WORKERS).fill(0);
const failed = new Array(WORKERS).fill(0);

data.split("\n").forEach(line => {
  const m = /第(\d+)行/.exec(line);
  if (!m) return;
  const w = (parseInt(m[1], 10) - 1) % WORKERS;
  total[w] += 1;
  if (line.includes('"result":"failed"')) failed[w] += 1;
});

const sum = xs => xs.reduce((a, b) => a + b, 0);
const p = sum(failed) / sum(total);
const workers = total.map((n, w) => {
  const z = (failed[w] - n * p) / Math.sqrt(n * p * (1 - p));
  return { worker: w, failed: failed[w], rate: +(failed[w] / n).toFixed(4), z: +z.toFixed(2) };
});
return { overallRate: +p.toFixed(4), suspicious: workers.filter(w => Math.abs(w.z) > 3).map(w => w.worker), workers };
