const log = await tools.log({ lines: 20000 });
const lines = log.split(/\r?\n/).filter(Boolean);
const numbers = lines.filter(l => l.indexOf("failed") !== -1).map(l => +l.slice(l.indexOf("第") + 1, l.lastIndexOf("行")));
return [numbers.length, numbers.at(-1)];
