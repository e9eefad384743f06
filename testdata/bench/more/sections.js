const lines = (await tools.log({ lines: 12000 })).split("\n");
const sections = [];
let current = [];
for (const line of lines) {
  if (!line) continue;
  if (line.startsWith('{"result":"failed"')) { sections.push(current); current = []; } else current.push(line);
}
return { sections: sections.length, longest: Math.max(...sections.map(s => s.length)) };
