const log = await tools.log({ lines: 15000 });
const normalize = s => s.replace(/[0-9a-f]{8,}/gi, "<id>").replace(/\d+/g, "<n>").replace(/\s+/g, " ").trim();
const clusters = new Map();
log.split("\n").forEach((line, idx) => {
  if (!line.trim()) return;
  const { result, text } = JSON.parse(line);
  const key = `${result}: ${normalize(text)}`;
  if (!clusters.has(key)) clusters.set(key, { template: key, count: 0, firstLine: idx + 1, example: text });
  const cluster = clusters.get(key);
  cluster.count += 1;
  cluster.lastLine = idx + 1;
});
return [...clusters.values()].sort((a, b) => b.count - a.count).slice(0, 5);
