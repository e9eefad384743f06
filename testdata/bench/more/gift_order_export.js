const orders = await tools.orders({ count: 400 });
const cell = value => {
  const s = String(value ?? "");
  return /[",\n]/.test(s) ? `"${s.replaceAll('"', '""')}"` : s;
};
const get = (obj, path) => path.split(".").reduce((o, key) => o?.[key], obj);
const columns = ["id", "customer.name", "customer.city", "cents", "note"];
const gifts = orders.filter(o => o.tags.includes("gift") && o.status === "approved" && o.cents >= 40000);
const rows = gifts.map(o => columns.map(c => cell(get(o, c))).join(","));
return { matches: rows.length, csv: [columns.join(","), ...rows.slice(0, 6)].join("\n") };
