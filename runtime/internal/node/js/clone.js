// structuredClone of all but arrays and ordinary objects.
(function (load) {
  const { kind, tagOf, unbox } = load("types");
  const ERRORS = { EvalError, RangeError, ReferenceError, SyntaxError, TypeError, URIError };
  const failure = message => new (load("dom_exception"))(message, "DataCloneError");

  function refuse(value) {
    throw failure(`${typeof value === "object" ? `#<${tagOf(value)}>` : String(value)} could not be cloned.`);
  }

  const hidden = (object, key, value) => Object.defineProperty(object, key, { value, writable: true, configurable: true });

  // "remember" records the copy before its members are cloned, as they may lead back to it.
  function builtIn(value, remember, clone) {
    const sort = kind(value);
    switch (sort) {
      case "Date":
        return remember(new Date(Date.prototype.getTime.call(value)));
      case "RegExp":
        return remember(new RegExp(value.source, value.flags));
      case "Number":
      case "String":
      case "Boolean":
      case "BigInt":
        return remember(Object(unbox(value, sort)));
      case "ArrayBuffer":
        return remember(value.slice(0));
      case "DataView":
        return remember(new DataView(clone(value.buffer), value.byteOffset, value.byteLength));
      case "TypedArray":
        return remember(new globalThis[tagOf(value)](clone(value.buffer), value.byteOffset, value.length));
      case "Map": {
        const copy = remember(new Map());
        Map.prototype.forEach.call(value, (member, key) => copy.set(clone(key), clone(member)));
        return copy;
      }
      case "Set": {
        const copy = remember(new Set());
        Set.prototype.forEach.call(value, member => copy.add(clone(member)));
        return copy;
      }
      case "Error": {
        if (tagOf(value) === "DOMException") return remember(new (load("dom_exception"))(value.message, value.name));
        const Class = Object.hasOwn(ERRORS, value.name) ? ERRORS[value.name] : Error;
        const copy = remember(new Class(Object.hasOwn(value, "message") ? value.message : undefined));
        if (Object.hasOwn(value, "cause")) hidden(copy, "cause", clone(value.cause));
        return hidden(copy, "stack", value.stack);
      }
      case "Object":
        break;
      default:
        refuse(value);
    }
    const tag = tagOf(value);
    if (tag === "Blob") return remember(value.slice(0, value.size, value.type));
    if (tag === "File") return remember(new (load("blob").File)([value], value.name, value));
    if (tag === "URL" || tag === "URLSearchParams") throw failure("Cannot clone object of unsupported type.");
    if (/(Iterator|Generator|Helper|WeakRef)$|^Intl\./.test(tag)) refuse(value);
    return undefined;
  }

  // The copy is made already, so all that is left of a transfer is to empty the original.
  function detach({ transfer = [] }) {
    for (const buffer of transfer) buffer.transfer(0);
  }

  return { refuse, builtIn, detach };
})
