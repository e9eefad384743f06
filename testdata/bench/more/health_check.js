const probes = [0, 1, -1, 255, 65536, 2147483647];
const settled = await Promise.allSettled(probes.map(n => tools.ping({ n })));
const checks = settled.map((r, i) => ({ sent: probes[i], ok: r.status === "fulfilled" && r.value.n === probes[i] }));
return { healthy: checks.every(c => c.ok), checks };
