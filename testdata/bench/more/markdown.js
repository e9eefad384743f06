const orders = await tools.orders({ count: 3000 });
let out = "| id | city | total |\n|---|---|---|\n";
for (const o of orders) out += `| ${o.id} | ${o.customer.city} | $${(o.cents / 100).toFixed(2)} |\n`;
return { size: out.length, tail: out.split("\n").slice(-3) };
