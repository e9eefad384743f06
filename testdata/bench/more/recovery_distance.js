const lines = (await tools.log({ lines: 20000 })).trim().split("\n");
const incidents = [];
let openedAt = null;
for (const [i, line] of lines.entries()) {
  const { result } = JSON.parse(line);
  if (result === "failed" && openedAt === null) {
    openedAt = i;
  } else if (result === "success" && openedAt !== null) {
    incidents.push({ line: openedAt + 1, length: i - openedAt });
    openedAt = null;
  }
}
const mean = incidents.reduce((s, x) => s + x.length, 0) / incidents.length;
const slowest = incidents.reduce((a, b) => (b.length > a.length ? b : a));
return { incidents: incidents.length, meanLinesToRecover: Number(mean.toFixed(2)), slowest, stillFailing: openedAt !== null };
