const orders = await tools.orders({ count: 18000 });
const filters = [
  o => ["Lyon", "Tartu"].includes(o.customer.city),
  o => o.status !== "rejected",
  o => o.cents >= 10000 && o.cents <= 25000,
  o => o.note.toLowerCase().includes("front desk"),
];
const matches = orders
  .filter(o => filters.every(test => test(o)))
  .sort((a, b) => new Date(b.created) - new Date(a.created) || a.id - b.id);
const page = 3, perPage = 8;
return {
  total: matches.length,
  page,
  pages: Math.ceil(matches.length / perPage),
  items: matches.slice((page - 1) * perPage, page * perPage).map(o => ({ id: o.id, date: o.created.substring(0, 10), city: o.customer.city, amount: o.cents / 100 })),
};
