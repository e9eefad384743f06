const notes = `Fixed the checkout timeout (#4812, #4820).
Reverted #4790 because it reopened #4655.
Gift wrapping is back, see #4812 and #4901.
Follow-ups: #4933, #4934 and #4655.`;

const ids = [...new Set((notes.match(/#\d+/g) ?? []).map(ref => Number(ref.slice(1))))];
const found = {};
await Promise.all(ids.map(async id => {
  const reply = await tools.ping({ n: id }).catch(() => null);
  if (reply) found[id] = reply.n;
}));
const markdown = notes
  .replace(/#(\d+)/g, (ref, id) => (id in found ? `[${ref}](/issues/${found[id]})` : ref))
  .split("\n")
  .map(line => `- ${line}`)
  .join("\n");
return { linked: Object.keys(found).length, missing: ids.filter(id => !(id in found)), markdown };
