function flatten(value, prefix = "", out = {}) {
  for (const [key, inner] of Object.entries(value)) {
    if (inner && typeof inner === "object" && !Array.isArray(inner)) flatten(inner, prefix + key + ".", out);
    else out[prefix + key] = inner;
  }
  return out;
}
const rows = (await tools.orders({ count: 2000 })).map(o => flatten(o));
return [Object.keys(rows[0]), rows[1999]["customer.city"]];
