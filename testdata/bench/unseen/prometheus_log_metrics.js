const log = await tools.log({ lines: 20000 });
const series = {};
for (const line of log.split("\n")) {
  if (!line) continue;
  let entry;
  try {
    entry = JSON.parse(line);
  } catch (err) {
    console.log("Skipping malformed line:", line.slice(0, 80));
    continue;
  }
  const s = (series[entry.result] ??= { lines_total: 0, message_chars_total: 0 });
  s.lines_total++;
  s.message_chars_total += [...entry.text].length;
}

let out = "";
for (const metric of ["lines_total", "message_chars_total"]) {
  out += `# TYPE app_log_${metric} counter\n`;
  for (const result of Object.keys(series).sort()) {
    out += `app_log_${metric}{result="${result}"} ${series[result][metric]}\n`;
  }
}
return out;
