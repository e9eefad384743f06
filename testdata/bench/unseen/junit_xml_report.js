const log = await tools.log({ lines: 1200 });
const entities = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };
const esc = s => String(s).replace(/[&<>"]/g, ch => entities[ch]);

let failures = 0;
const cases = log.trim().split("\n").map((line, i) => {
  const { result, text } = JSON.parse(line);
  const open = `  <testcase name="step-${String(i + 1).padStart(4, "0")}"`;
  if (result === "failed") {
    failures++;
    return `${open}><failure message="${esc(text)}"/></testcase>`;
  }
  if (result === "warning") return `${open}><system-err>${esc(text)}</system-err></testcase>`;
  return `${open}/>`;
});
const xml = [
  '<?xml version="1.0" encoding="UTF-8"?>',
  `<testsuite name="nightly" tests="${cases.length}" failures="${failures}">`,
  ...cases,
  "</testsuite>",
].join("\n");
return { tests: cases.length, failures, chars: xml.length, head: xml.slice(0, 450) };
