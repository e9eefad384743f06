const text = await tools.log({ lines: 6000 });
const nonAscii = text.match(/[^\x00-\x7F]/g) || [];
const freq = new Map();
for (const ch of nonAscii) freq.set(ch, (freq.get(ch) || 0) + 1);
return {
  chars: text.length,
  nonAsciiPct: Math.round((nonAscii.length / text.length) * 1000) / 10,
  hasBom: text.charCodeAt(0) === 0xfeff,
  hasCrlf: text.includes("\r\n"),
  hasControlChars: /[\x00-\x08\x0B\x0C\x0E-\x1F]/.test(text),
  characters: Array.from(freq, ([char, count]) => ({ char, code: "U+" + char.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0"), count })),
};
