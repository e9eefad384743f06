// Customers whose latest order was rejected, though they have bought from us before.
const orders = await tools.orders({ count: 7000 });
const groupBy = (items, keyOf) =>
  items.reduce((groups, item) => {
    (groups[keyOf(item)] ||= []).push(item);
    return groups;
  }, {});

const leads = Object.values(groupBy(orders, o => o.customer.name))
  .flatMap(history => {
    const [latest, ...earlier] = [...history].sort((a, b) => Date.parse(b.created) - Date.parse(a.created) || b.id - a.id);
    const paid = earlier.filter(o => o.status === "approved");
    if (latest.status !== "rejected" || paid.length < 2) return [];
    const spent = paid.reduce((sum, o) => sum + o.cents, 0) / 100;
    return [{ name: latest.customer.name, rejectedOn: latest.created.split("T")[0], paidOrders: paid.length, spent }];
  })
  .sort((a, b) => b.spent - a.spent);

const top = leads.slice(0, 8);
return { leads: leads.length, csv: [Object.keys(top[0] ?? {}), ...top.map(Object.values)].map(row => row.join(",")).join("\n") };
