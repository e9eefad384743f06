const text = await tools.log({ lines: 60000 });
const lines = text.trimEnd().split("\n");
const recent = [];
for (let i = lines.length - 1; i >= 0 && recent.length < 10; i--) {
  const entry = JSON.parse(lines[i]);
  if (entry.result !== "success") recent.push({ line: i + 1, ...entry });
}
return { totalLines: lines.length, recent: recent.reverse() };
