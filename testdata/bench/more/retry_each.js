async function withRetry(fn, tries = 3) {
  for (let attempt = 1; ; attempt++) {
    try { return await fn(); } catch (error) { if (attempt >= tries) throw error; }
  }
}
const team = await tools.team({ size: 150 });
const seen = [];
for (const member of team) seen.push((await withRetry(() => tools.ping({ n: member.id }))).n);
return seen.length;
