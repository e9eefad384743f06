// The parts of ICU's C API that give a collator's weights, which CLDR's JSON packages lack.
import { dlopen, suffix, toString } from "node:ffi";

const major = process.versions.icu.split(".")[0];
const { lib } = dlopen(new URL(`../lib/libicui18n.${suffix}`, `file://${process.execPath}`).pathname);

function bind(name, result, ...parameters) {
  return lib.getFunction(`${name}_${major}`, { return: result, arguments: parameters });
}

// checked binds a function whose last parameter is a UErrorCode.
function checked(name, result, ...parameters) {
  const call = bind(name, result, ...parameters, "buffer");
  const status = Buffer.alloc(4);
  return (...args) => {
    const value = call(...args, status.fill(0));
    if (status.readInt32LE() > 0) throw new Error(`${name} failed with status ${status.readInt32LE()}`);
    return value;
  };
}

const open = checked("ucol_open", "pointer", "string");
const localeOf = checked("ucol_getLocaleByType", "pointer", "pointer", "int32");
const attribute = checked("ucol_getAttribute", "int32", "pointer", "int32");
const variableTop = checked("ucol_getVariableTop", "uint32", "pointer");
const tailoredSet = checked("ucol_getTailoredSet", "pointer", "pointer");
const contractions = checked("ucol_getContractionsAndExpansions", "void", "pointer", "pointer", "pointer", "int8");
const openElements = checked("ucol_openElements", "pointer", "pointer", "buffer", "int32");
const setText = checked("ucol_setText", "void", "pointer", "buffer", "int32");
const nextElement = checked("ucol_next", "uint32", "pointer");
const sortKey = bind("ucol_getSortKey", "int32", "pointer", "buffer", "int32", "buffer", "int32");
const emptySet = bind("uset_openEmpty", "pointer");
const itemCount = bind("uset_getItemCount", "int32", "pointer");
const item = checked("uset_getItem", "int32", "pointer", "int32", "buffer", "buffer", "buffer", "int32");

const utf16 = text => Buffer.from(text, "utf16le");

function* members(set) {
  const [first, last, text] = [4, 4, 256].map(size => Buffer.alloc(size));
  for (let index = 0; index < itemCount(set); index++) {
    const length = item(set, index, first, last, text, text.length / 2);
    if (length > 0) yield text.toString("utf16le", 0, length * 2);
    else for (let code = first.readInt32LE(); code <= last.readInt32LE(); code++) yield String.fromCodePoint(code);
  }
}

// Values from ucol.h.
const attributes = { french: 0, alternate: 1, caseFirst: 2 };
const values = { on: 17, shifted: 20, upperFirst: 25 };
const endOfElements = 0xffffffff;
const continuation = 0xc0;

export class Collator {
  constructor(tag, type) {
    this.handle = open(tag.replaceAll("-", "_") + (type ? `@collation=${type}` : ""));
    this.iterator = openElements(this.handle, utf16(" "), 1);
    this.name = toString(localeOf(this.handle, 0)).replace("@collation=", "-") || "root";
    this.variableTop = variableTop(this.handle);
    this.backwards = attribute(this.handle, attributes.french) === values.on;
    this.shifted = attribute(this.handle, attributes.alternate) === values.shifted;
    this.upperFirst = attribute(this.handle, attributes.caseFirst) === values.upperFirst;
  }

  tailored() {
    return [...members(tailoredSet(this.handle))];
  }

  contractions() {
    const set = emptySet();
    contractions(this.handle, set, 0n, 1);
    return [...members(set)];
  }

  // weights gives [primary, secondary, tertiary] for each collation element. ICU hands them out in halves.
  weights(text) {
    setText(this.iterator, utf16(text), text.length);
    const elements = [];
    for (let half; (half = nextElement(this.iterator)) !== endOfElements; ) {
      const [primary, secondary, tertiary] = [half >>> 16, (half >>> 8) & 0xff, half & 0xff];
      if ((tertiary & continuation) === continuation) {
        const element = elements.at(-1);
        element[0] += primary;
        element[1] += secondary;
        element[2] += tertiary & ~continuation;
      } else if (half !== 0) {
        elements.push([primary * 0x10000, secondary << 8, tertiary << 8]);
      }
    }
    return elements;
  }

  // leadByte is the first byte of text's primary weight, after scripts are reordered.
  leadByte(text) {
    const key = Buffer.alloc(256);
    sortKey(this.handle, utf16(text), text.length, key, key.length);
    return key[0];
  }
}
