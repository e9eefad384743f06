const log = await tools.log({ lines: 20000 });
const counts = {};
for (const m of log.matchAll(/"result":"(\w+)"/g)) counts[m[1]] = (counts[m[1]] ?? 0) + 1;
return counts;
