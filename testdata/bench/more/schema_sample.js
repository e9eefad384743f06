const orders = await tools.orders({ count: 1000 });
const types = {};
const visit = (value, path) => {
  if (Array.isArray(value)) value.forEach(v => visit(v, path + "[]"));
  else if (value !== null && typeof value === "object") Object.keys(value).forEach(k => visit(value[k], path ? `${path}.${k}` : k));
  else (types[path] ||= new Set()).add(typeof value);
};
orders.forEach(o => visit(o, ""));
return Object.entries(types).map(([path, set]) => `${path}: ${[...set].join("|")}`);
