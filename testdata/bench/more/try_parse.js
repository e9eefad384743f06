const log = await tools.log({ lines: 20000 });
const safe = line => { try { return JSON.parse(line); } catch { return null; } };
const events = log.split("\n").map(safe).filter(e => e !== null);
return events.filter(e => e.result !== "success").slice(0, 3).map(e => e.text);
