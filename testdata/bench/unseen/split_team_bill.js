const [team, orders] = await Promise.all([tools.team({ size: 9 }), tools.orders({ count: 75 })]);
const expenses = orders.filter(o => o.status === "approved");
const total = expenses.reduce((sum, o) => sum + o.cents, 0);
const share = Math.floor(total / team.length);

// The first few people absorb the leftover cents.
const people = team.map((m, i) => ({ ...m, balance: -(share + (i < total % team.length ? 1 : 0)) }));
for (const o of expenses) people.find(p => p.id === o.customer.id % team.length).balance += o.cents;

const debtors = people.filter(p => p.balance < 0).sort((a, b) => a.balance - b.balance);
const creditors = people.filter(p => p.balance > 0).sort((a, b) => b.balance - a.balance);
const transfers = [];
while (debtors.length && creditors.length) {
  const [from] = debtors, [to] = creditors;
  const amount = Math.min(-from.balance, to.balance);
  transfers.push(`${from.name} pays ${to.name} $${(amount / 100).toFixed(2)}`);
  from.balance += amount;
  to.balance -= amount;
  if (from.balance === 0) debtors.shift();
  if (to.balance === 0) creditors.shift();
}
return { total: total / 100, perPerson: share / 100, transfers };
