const orders = await tools.orders({ count: 4000 });
const text = ["id,status,cents,city", ...orders.map(o => `${o.id},${o.status},${o.cents},${o.customer.city}`)].join("\n");
const [head, ...lines] = text.split("\n");
const names = head.split(",");
const rows = lines.map(line => { const cells = line.split(","); const row = {}; names.forEach((n, i) => { row[n] = cells[i]; }); return row; });
return rows.filter(r => r.city === "Lyon").reduce((s, r) => s + parseInt(r.cents, 10), 0);
