const orders = await tools.orders({ count: 2000 });
const titles = orders.map(o => o.note.replace(/\b\w/g, c => c.toUpperCase()));
const slugs = orders.map(o => o.note.toLowerCase().replace(/[^a-z0-9]+/g, "-").replace(/^-|-$/g, ""));
return [titles[77], slugs[1999]];
