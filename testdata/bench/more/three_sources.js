const [team, orders, log] = await Promise.all([tools.team({ size: 12 }), tools.orders({ count: 60 }), tools.log({ lines: 200 })]);
return {
  people: team.map(m => m.name).slice(0, 3),
  approved: orders.filter(o => o.status === "approved").length,
  warnings: (log.match(/warning/g) || []).length,
};
