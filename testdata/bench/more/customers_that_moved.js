const orders = await tools.orders({ count: 2200 });
const profiles = new Map();
for (const { customer: { id, name, city }, created } of orders) {
  let p = profiles.get(id);
  if (!p) profiles.set(id, (p = { name, cities: new Set(), latest: "", current: city }));
  p.cities.add(city);
  if (created > p.latest) [p.latest, p.current] = [created, city];
}
const conflicts = Array.from(profiles.values()).filter(p => p.cities.size > 1);
conflicts.sort((a, b) => b.cities.size - a.cities.size || a.name.localeCompare(b.name, "en", { numeric: true }));
return {
  customers: profiles.size,
  withSeveralCities: conflicts.length,
  examples: conflicts.slice(0, 5).map(p => ({ name: p.name, cities: [...p.cities].sort(), keep: p.current })),
};
