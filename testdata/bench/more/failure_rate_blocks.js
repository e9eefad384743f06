const log = await tools.log({ lines: 30000 });
const entries = log.trim().split("\n").map(line => JSON.parse(line));
const BLOCK = 250;
const blocks = [];
for (let start = 0; start < entries.length; start += BLOCK) {
  const block = entries.slice(start, start + BLOCK);
  const failed = block.filter(e => e.result === "failed").length;
  blocks.push({ lines: `${start + 1}-${start + block.length}`, failed, rate: +(100 * failed / block.length).toFixed(1) });
}
blocks.sort((a, b) => b.rate - a.rate);
return { blocks: blocks.length, worst: blocks.slice(0, 3), best: blocks[blocks.length - 1] };
