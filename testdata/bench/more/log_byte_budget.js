const log = await tools.log({ lines: 8000 });
function utf8Length(s) {
  let bytes = 0;
  for (const ch of s) {
    const cp = ch.codePointAt(0);
    bytes += cp < 0x80 ? 1 : cp < 0x800 ? 2 : cp < 0x10000 ? 3 : 4;
  }
  return bytes;
}
const LIMIT = 64 * 1024;
const parts = [{ firstLine: 1, lines: 0, bytes: 0 }];
log.trimEnd().split("\n").forEach((line, i) => {
  const size = utf8Length(line) + 1;
  if (parts[parts.length - 1].bytes + size > LIMIT) parts.push({ firstLine: i + 1, lines: 0, bytes: 0 });
  const part = parts[parts.length - 1];
  part.lines++;
  part.bytes += size;
});
return { totalBytes: parts.reduce((sum, p) => sum + p.bytes, 0), parts };
