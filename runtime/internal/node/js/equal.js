// Deep equality, strict and loose, as assert and util judge it.
(function (load) {
  const { kind, tagOf, boxes, unbox, isEnumerable, enumerableKeys, withoutIndexes, bytesOf } = load("types");
  const isObject = value => typeof value === "object" && value !== null;
  const sortOf = value => (Array.isArray(value) ? "Array" : kind(value).replace("Proxy", "Object"));

  // mode: {strict, prototypes, partial}. Under "partial", the actual value may hold more than the expected one.
  function deepEqual(actual, expected, mode) {
    const open = new Map(); // the pairs being compared, which count as equal if they are met again
    const keysOf = mode.strict ? enumerableKeys : Object.keys;
    const sameCount = (a, b) => a === b || (mode.partial === true && a > b);

    function same(a, b) {
      if (!isObject(a) || !isObject(b)) return Object.is(a, b) || (!mode.strict && !isObject(a) && !isObject(b) && a == b);
      if (a === b || open.get(a)?.includes(b)) return true;
      if (mode.prototypes && Object.getPrototypeOf(a) !== Object.getPrototypeOf(b)) return false;
      if (sortOf(a) !== sortOf(b) || tagOf(a) !== tagOf(b)) return false;
      const partners = open.get(a) ?? [];
      open.set(a, partners);
      partners.push(b);
      const result = sameContents(a, b, sortOf(a)) && sameFields(a, b);
      partners.pop();
      return result;
    }

    function sameContents(a, b, sort) {
      switch (sort) {
        case "Array":
        case "TypedArray":
          return mode.partial ? inOrder(a, b) : a.length === b.length;
        case "Date":
          return Object.is(a.getTime(), b.getTime());
        case "RegExp":
          return a.source === b.source && a.flags === b.flags && a.lastIndex === b.lastIndex;
        case "Error":
          return ["name", "message", "cause", "errors"].every(key => (mode.partial && !b[key]) || (same(a[key], b[key]) && key in a === key in b));
        case "ArrayBuffer":
        case "DataView":
          return load("buffer").Buffer.compare(bytesOf(a), bytesOf(b)) === 0;
        case "Set":
          return sameCount(a.size, b.size) && pairUp([...a].filter(each => !b.has(each)), [...b].filter(each => !a.has(each)));
        case "Map": {
          const shared = new Set([...b.keys()].filter(key => a.has(key) && same(a.get(key), b.get(key))));
          const rest = map => [...map].filter(([key]) => !shared.has(key));
          return sameCount(a.size, b.size) && pairUp(rest(a), rest(b));
        }
        case "WeakMap":
        case "WeakSet":
        case "Promise":
          return false;
        default:
          if (boxes.includes(sort)) return Object.is(unbox(a, sort), unbox(b, sort));
          return tagOf(a) !== "URL" || a.href === b.href;
      }
    }

    function sameFields(a, b) {
      const listed = mode.partial && (Array.isArray(a) || ArrayBuffer.isView(a));
      const keys = listed ? withoutIndexes(keysOf(b)) : keysOf(b);
      return sameCount(keysOf(a).length, keys.length) && keys.every(key => isEnumerable(a, key) && same(a[key], b[key]));
    }

    // Whether each wanted member has a spare one of its own.
    const pairUp = (spare, wanted) => wanted.every(member => {
      const index = spare.findIndex(each => same(each, member));
      return index >= 0 && spare.splice(index, 1);
    });

    // Whether the wanted members are among the others, in the same order.
    function inOrder(members, wanted) {
      let found = 0;
      const needed = wanted.filter(() => true); // without the holes
      members.forEach(member => {
        if (found < needed.length && same(member, needed[found])) found++;
      });
      return found === needed.length;
    }

    return same(actual, expected);
  }

  return {
    loosely: (a, b) => deepEqual(a, b, {}),
    strictly: (a, b, skipPrototype) => deepEqual(a, b, { strict: true, prototypes: !(skipPrototype?.skipPrototype ?? skipPrototype) }),
    partly: (a, b) => deepEqual(a, b, { strict: true, partial: true }),
  };
})
