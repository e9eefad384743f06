const log = await tools.log({ lines: 20000 });
const masked = log.replace(/\d+/g, "#");
const kinds = new Set(masked.split("\n"));
return [masked.length, kinds.size];
