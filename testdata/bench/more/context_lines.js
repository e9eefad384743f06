const lines = (await tools.log({ lines: 20000 })).split("\n");
const hits = [];
lines.forEach((line, i) => { if (line.includes("failed") && lines[i + 1]?.includes("success")) hits.push({ at: i + 1, context: lines.slice(Math.max(0, i - 1), i + 2).join("\n") }); });
return [hits.length, hits[10]];
