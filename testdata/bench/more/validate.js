const orders = await tools.orders({ count: 4000 });
const rules = { id: v => Number.isInteger(v), status: v => ["approved", "pending"].includes(v), cents: v => v > 100, note: v => typeof v === "string" && v.length < 80 };
const problems = [];
for (const o of orders) for (const [field, ok] of Object.entries(rules)) if (!ok(o[field])) problems.push(`${o.id}: bad ${field}`);
return [problems.length, problems[3]];
