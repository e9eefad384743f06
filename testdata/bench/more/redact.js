const orders = await tools.orders({ count: 2500 });
const text = JSON.stringify(orders, (key, value) => (key === "name" ? "***" : key === "note" ? undefined : value));
return [text.length, text.slice(0, 120)];
