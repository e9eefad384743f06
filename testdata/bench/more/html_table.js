const orders = await tools.orders({ count: 1200 });
const escape = s => String(s).replace(/[&<>"]/g, c => ({ "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" })[c]);
const html = `<table>${orders.map(o => `<tr>${[o.id, o.status, o.note].map(v => `<td>${escape(v)}</td>`).join("")}</tr>`).join("\n")}</table>`;
return html.length;
