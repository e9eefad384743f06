const all = [];
let page = 0;
while (page < 20) {
  const rows = await tools.orders({ count: 250 });
  all.push(...rows);
  page++;
}
return all.filter(o => o.tags.some(t => t.startsWith("gi"))).length;
