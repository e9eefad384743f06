const orders = await tools.orders({ count: 1500 });
const lit = v => (v == null ? "NULL" : typeof v === "number" ? String(v) : `'${v.replace(/'/g, "''")}'`);
const BATCH = 200;
let sql = "BEGIN;\n";
let statements = 0;
for (let i = 0; i < orders.length; i += BATCH) {
  const values = orders.slice(i, i + BATCH).map(o =>
    `  (${[o.id, o.customer.id, o.status, o.cents, o.created.replace("T", " ").replace("Z", ""), JSON.stringify(o.tags)].map(lit).join(", ")})`);
  sql += "INSERT INTO orders (id, customer_id, status, cents, created_at, tags) VALUES\n";
  sql += values.join(",\n") + ";\n";
  statements++;
}
sql += "COMMIT;\n";
return { rows: orders.length, statements, chars: sql.length, preview: sql.split("\n", 5).join("\n") };
