const HOSTS = 240;
const stages = [];
let done = 0;
for (const percent of [1, 5, 25, 50, 100]) {
  const upTo = Math.ceil((HOSTS * percent) / 100);
  const ids = Array.from({ length: upTo - done }, (_, i) => done + i);
  const replies = await Promise.allSettled(ids.map(n => tools.ping({ n })));
  const bad = ids.filter((id, i) => replies[i].status === "rejected" || replies[i].value.n !== id);
  stages.push({ percent, hosts: `${ids[0]}-${ids.at(-1)}`, healthy: ids.length - bad.length });
  if (bad.length / ids.length > 0.02) {
    console.log(`Stopping at ${percent}%, unhealthy hosts:`, bad);
    return { status: "halted", stages };
  }
  done = upTo;
}
return { status: "complete", hosts: done, stages };
