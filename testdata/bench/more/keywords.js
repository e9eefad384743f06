const orders = await tools.orders({ count: 4000 });
const wanted = ["parcels", "order 39", "FRONT"].map(w => w.toLowerCase());
return orders.filter(o => wanted.every(w => o.note.toLowerCase().includes(w))).map(({ id, customer: { city } }) => `${id}@${city}`).slice(0, 5);
