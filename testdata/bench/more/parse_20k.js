const entries = (await tools.log({ lines: 20000 })).split("\n").filter(Boolean).map(line => JSON.parse(line));
const counts = entries.reduce((all, { result }) => {
  all[result] = (all[result] ?? 0) + 1;
  return all;
}, {});
return { counts, longest: Math.max(...entries.map(e => e.text.length)) };
