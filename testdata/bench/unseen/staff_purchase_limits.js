const [staff, orders] = await Promise.all([tools.team({ size: 150 }), tools.orders({ count: 5000 })]);
const staffById = new Map(staff.map(m => [m.id, m]));
const rules = [
  ["over $450", o => o.cents > 45000],
  ["gift over $200", o => o.tags.includes("gift") && o.cents > 20000],
  ["during the March 9-11 sale", o => /^2026-03-(09|10|11)/.test(o.created)],
];

const byRule = Object.fromEntries(rules.map(([label]) => [label, 0]));
const byPerson = new Map();
let checked = 0;
for (const order of orders) {
  const member = staffById.get(order.customer.id);
  if (!member || order.status === "rejected") continue;
  checked++;
  const broken = rules.filter(([, test]) => test(order)).map(([label]) => label);
  for (const label of broken) byRule[label]++;
  if (broken.length) byPerson.set(member.name, [...(byPerson.get(member.name) ?? []), order.id]);
}
const worst = [...byPerson.entries()].sort(([, a], [, b]) => b.length - a.length).slice(0, 5);
return { checked, byRule, people: byPerson.size, worst: worst.map(([name, orderIds]) => ({ name, orderIds })) };
