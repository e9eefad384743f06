// Like `uniq -c`, ignoring the numbers in each message.
const text = await tools.log({ lines: 6000 });
const lines = text.split(/\r?\n/).filter(Boolean);
const groups = [];
for (const line of lines) {
  const key = line.replace(/\d+/g, "#");
  const last = groups[groups.length - 1];
  if (last && last.key === key) last.count++;
  else groups.push({ key, line, count: 1 });
}
const output = groups.map(g => (g.count > 1 ? `${g.line} (repeated ${g.count} times)` : g.line));
return {
  linesBefore: lines.length,
  linesAfter: output.length,
  saved: `${((1 - output.length / lines.length) * 100).toFixed(1)}%`,
  preview: output.slice(0, 8),
};
