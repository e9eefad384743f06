const orders = await tools.orders({ count: 5000 });
const counts = new Map();
for (const { note } of orders)
  for (const word of note.toLowerCase().split(/\W+/)) counts.set(word, (counts.get(word) || 0) + 1);
return [...counts.entries()].sort((a, b) => b[1] - a[1] || a[0].localeCompare(b[0])).slice(0, 5);
