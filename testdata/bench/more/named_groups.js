const log = await tools.log({ lines: 10000 });
const pattern = /"result":"(?<level>\w+)","text":"(?<text>[^"]*)"/;
const rows = log.split("\n").map(l => pattern.exec(l)?.groups).filter(Boolean);
return rows.filter(g => g.level === "warning").map(g => g.text).slice(-2);
