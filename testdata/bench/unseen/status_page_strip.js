const checks = (await tools.log({ lines: 360 })).trim().split("\n").map(JSON.parse);
const perCell = 6;
const cells = Array.from({ length: Math.ceil(checks.length / perCell) }, (_, i) => {
  const slot = checks.slice(i * perCell, (i + 1) * perCell);
  const down = slot.filter(c => c.result === "failed").length;
  if (down >= 2) return "🟥";
  return down === 1 ? "🟨" : "🟩";
});
const uptime = checks.filter(c => c.result !== "failed").length / checks.length;
return `**API**: ${(uptime * 100).toFixed(2)}% uptime over ${checks.length} checks\n${cells.join("")}\nLatest: ${checks.at(-1).result}`;
