const team = await tools.team({ size: 30 });
const report = [];
for (const member of team) {
  try {
    const orders = await tools.orders({ count: 40 });
    const open = orders.filter(o => o.status === "pending" && o.id !== member.id);
    report.push({ name: member.name, open: open.length, oldest: open.map(o => o.created).sort()[0] ?? null });
  } catch (error) { report.push({ name: member.name, error: error.message }); }
}
return report.slice(0, 2);
