const team = await tools.team({ size: 14 });
const onLeave = new Set(["member-2", "member-9"]);
const available = team.filter(m => !onLeave.has(m.name));
const rota = [];
for (let week = 0; week < 8; week++) {
  const monday = new Date(Date.UTC(2026, 3, 6 + week * 7));
  rota.push({
    week: monday.toISOString().split("T")[0],
    primary: available[week % available.length].name,
    backup: available[(week + Math.floor(available.length / 2)) % available.length].name,
  });
}
return rota;
