(() => async function fromAsync(items, map, thisArg) {
  if (map !== undefined && typeof map !== "function") throw new TypeError(`${String(map)} is not a function`);
  const result = typeof this === "function" ? new this() : [];
  let length = 0;
  const add = async value => {
    result[length] = map ? await map.call(thisArg, value, length) : value;
    length++;
  };

  if (items[Symbol.asyncIterator] != null) {
    const iterator = items[Symbol.asyncIterator]();
    for (let step = await iterator.next(); !step.done; step = await iterator.next()) {
      try {
        await add(step.value);
      } catch (error) {
        try {
          await iterator.return?.();
        } catch {
          // The first error is the one to report.
        }
        throw error;
      }
    }
  } else {
    for (const value of items[Symbol.iterator] != null ? items : Array.from(items)) await add(await value);
  }
  result.length = length;
  return result;
})
