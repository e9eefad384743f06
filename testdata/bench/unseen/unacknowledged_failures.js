const acknowledged = "1-250, 400, 512-2048, 3000-7500, 7777, 9000-14800";
const ranges = acknowledged.split(",").map(part => {
  const [from, to = from] = part.trim().split("-").map(Number);
  return { from, to };
});

const log = await tools.log({ lines: 15000 });
const failures = log
  .split("\n")
  .filter(l => l.startsWith("{"))
  .map(l => JSON.parse(l))
  .filter(e => e.result === "failed")
  .map(e => ({ ...e, line: Number(e.text.replace(/\D/g, "")) }));

const open = failures.filter(({ line }) => !ranges.some(r => line >= r.from && line <= r.to));
if (open.length === 0) console.log("Every failure has been acknowledged");
return { failures: failures.length, acknowledged: failures.length - open.length, open: open.length, oldest: open.slice(0, 5) };
