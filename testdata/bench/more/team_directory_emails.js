const [lastMonth, today] = await Promise.all([tools.team({ size: 180 }), tools.team({ size: 188 })]);
const known = new Set(lastMonth.map(m => m.id));
const slug = name => name.normalize("NFKD").toLowerCase().replace(/[^a-z0-9]+/g, ".").replace(/^\.|\.$/g, "");
const taken = new Set(lastMonth.map(m => slug(m.name)));
const accounts = today.filter(m => !known.has(m.id)).map(m => {
  let login = slug(m.name);
  for (let n = 2; taken.has(login); n++) login = `${slug(m.name)}${n}`;
  taken.add(login);
  return { badge: `E${String(m.id).padStart(5, "0")}`, email: `${login}@example.com` };
});
return { joined: accounts.length, accounts };
