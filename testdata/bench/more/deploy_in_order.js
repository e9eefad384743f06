const services = {
  db: { port: 5432, needs: [] },
  cache: { port: 6379, needs: [] },
  queue: { port: 5672, needs: [] },
  auth: { port: 8001, needs: ["db", "cache"] },
  billing: { port: 8002, needs: ["db", "queue", "auth"] },
  search: { port: 8003, needs: ["db"] },
  api: { port: 8000, needs: ["auth", "billing", "search"] },
  web: { port: 3000, needs: ["api"] },
};
const up = new Set();
const waves = [];
while (up.size < Object.keys(services).length) {
  const ready = Object.keys(services).filter(name => !up.has(name) && services[name].needs.every(dep => up.has(dep)));
  if (!ready.length) return { error: "dependency cycle", waves };
  const replies = await Promise.all(ready.map(name => tools.ping({ n: services[name].port })));
  ready.forEach(name => up.add(name));
  waves.push(ready.map((name, i) => `${name}:${replies[i].n}`));
}
return { deployed: up.size, waves };
