// Node n feeds nodes 4n+1 to 4n+4. Warm a node only after its parent has answered.
const NODES = 600;
const perLevel = [];
const unreachable = [];

async function warm(n, depth = 0) {
  try {
    await tools.ping({ n });
  } catch (e) {
    unreachable.push({ node: n, error: e.message });
    return 0;
  }
  perLevel[depth] = (perLevel[depth] ?? 0) + 1;
  const children = [1, 2, 3, 4].map(k => 4 * n + k).filter(child => child < NODES);
  const counts = await Promise.all(children.map(child => warm(child, depth + 1)));
  return counts.reduce((a, b) => a + b, 1);
}

const warmed = await warm(0);
return { warmed, skipped: NODES - warmed, perLevel, unreachable: unreachable.slice(0, 10) };
