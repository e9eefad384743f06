// ISO 11649 creditor references for the orders that still have to be paid.
const orders = await tools.orders({ count: 1500 });

function mod97(text) {
  const digits = text.replace(/[A-Z]/g, c => c.charCodeAt(0) - 55);
  let rest = 0;
  for (const d of digits) rest = (rest * 10 + Number(d)) % 97;
  return rest;
}

const refs = orders.filter(o => o.status === "pending").map(({ id, cents, customer }) => {
  const body = customer.city.substring(0, 3).toUpperCase() + `${customer.id}`.padStart(4, "0") + `${id}`.padStart(6, "0");
  const check = `${98 - mod97(body + "RF00")}`.padStart(2, "0");
  return { order: id, due: (cents / 100).toFixed(2), reference: `RF${check}${body}`.match(/.{1,4}/g).join(" ") };
});
const allValid = refs.every(r => {
  const plain = r.reference.replaceAll(" ", "");
  return mod97(plain.slice(4) + plain.slice(0, 4)) === 1;
});
return { generated: refs.length, allValid, sample: refs.slice(0, 5) };
