const team = await tools.team({ size: 3000 });
const nodes = new Map(team.map(m => [m.id, { ...m, reports: [] }]));
for (const node of nodes.values()) if (node.id > 0) nodes.get((node.id - 1) >> 2).reports.push(node);
const depth = n => 1 + Math.max(0, ...n.reports.map(depth));
const count = n => n.reports.reduce((s, r) => s + count(r), 1);
return [depth(nodes.get(0)), count(nodes.get(1))];
