// util.types, and the kind of a value by its internal slots.
(function (load, native) {
  const tagOf = value => Object.prototype.toString.call(value).slice(8, -1);
  const typedArrayName = Object.getOwnPropertyDescriptor(Object.getPrototypeOf(Uint8Array.prototype), Symbol.toStringTag).get;

  function kind(value) {
    const known = native.kind(value);
    if (known !== "Object") return known;
    if (ArrayBuffer.isView(value)) return "DataView";
    if (value instanceof WeakMap) return "WeakMap";
    if (value instanceof WeakSet) return "WeakSet";
    return known;
  }

  const boxes = ["Number", "String", "Boolean", "BigInt", "Symbol"];
  const functionTag = value => (typeof value === "function" ? tagOf(value) : "");
  const types = {
    isArgumentsObject: value => kind(value) === "Arguments",
    isNativeError: value => kind(value) === "Error",
    isAnyArrayBuffer: value => kind(value) === "ArrayBuffer",
    isArrayBufferView: ArrayBuffer.isView,
    isBoxedPrimitive: value => boxes.includes(kind(value)),
    isAsyncFunction: value => functionTag(value).startsWith("Async"),
    isGeneratorFunction: value => functionTag(value).endsWith("GeneratorFunction"),
    isGeneratorObject: value => tagOf(value).endsWith("Generator"),
    isMapIterator: value => tagOf(value) === "Map Iterator",
    isSetIterator: value => tagOf(value) === "Set Iterator",
  };
  for (const name of ["ArrayBuffer", "DataView", "Date", "Map", "Promise", "Proxy", "RegExp", "Set", "TypedArray", "WeakMap", "WeakSet"]) {
    types[`is${name}`] = value => kind(value) === name;
  }
  for (const name of boxes) types[`is${name}Object`] = value => kind(value) === name;
  for (const name of ["SharedArrayBuffer", "KeyObject", "CryptoKey"]) types[`is${name}`] = value => tagOf(value) === name;
  for (const element of ["Uint8", "Uint8Clamped", "Uint16", "Uint32", "Int8", "Int16", "Int32", "Float16", "Float32", "Float64", "BigInt64", "BigUint64"]) {
    types[`is${element}Array`] = value => typedArrayName.call(value) === `${element}Array`;
  }

  const isEnumerable = (object, key) => Object.prototype.propertyIsEnumerable.call(object, key);
  const enumerableKeys = object => [...Object.keys(object), ...Object.getOwnPropertySymbols(object).filter(key => isEnumerable(object, key))];
  const isIndex = key => typeof key === "string" && String(key >>> 0) === key;

  // Indexes come first among an object's keys, so the rest are found from the end.
  function withoutIndexes(keys) {
    let start = keys.length;
    while (start > 0 && !isIndex(keys[start - 1])) start--;
    return keys.slice(start);
  }

  const bytesOf = value => (ArrayBuffer.isView(value) ? new Uint8Array(value.buffer, value.byteOffset, value.byteLength) : new Uint8Array(value));
  const unbox = (value, boxKind) => ({ Number, String, Boolean, BigInt, Symbol })[boxKind].prototype.valueOf.call(value);

  return { types, kind, tagOf, boxes, unbox, isEnumerable, enumerableKeys, isIndex, withoutIndexes, bytesOf };
})
