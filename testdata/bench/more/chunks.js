const team = await tools.team({ size: 200 });
const out = [];
for (let i = 0; i < team.length; i += 10) {
  const settled = await Promise.allSettled(team.slice(i, i + 10).map(async m => ({ name: m.name, ...(await tools.ping({ n: m.id })) })));
  for (const s of settled) if (s.status === "fulfilled") out.push(s.value);
}
return [out.length, out.at(-1)];
