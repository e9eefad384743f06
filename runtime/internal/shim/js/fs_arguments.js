// Reads the arguments of fs functions.
(function (load, native) {
  const { wrongType, wrongValue, aborted, tmpdir } = load("common");

  // The open files whose writes have not reached them yet, by absolute path. See open_file.js.
  const drafts = new Map();

  function pathOf(value, name = "path") {
    let path = value;
    if (typeof value !== "string") {
      if (value instanceof Uint8Array) path = Buffer.from(value).toString();
      else if (value?.href && value.protocol) path = native.module("url").fileURLToPath(value);
      else throw wrongType(name, "of type string or an instance of Buffer or URL", value);
    }
    if (path.includes("\0")) throw wrongValue(name, path, "must be a string, Uint8Array, or URL without null bytes");
    // Whoever names a file expects to find what has been written to it.
    if (drafts.size > 0) commitAt(native.module("path").resolve(path));
    return path;
  }

  function commitAt(named) {
    const inside = named === "/" ? named : `${named}/`;
    for (const [path, file] of drafts) {
      if (path === named || (file.unlisted && path.startsWith(inside))) file.commit();
    }
  }

  function optionsOf(options) {
    if (options === undefined || options === null) return {};
    if (typeof options === "string") options = { encoding: options };
    if (typeof options !== "object") throw wrongType("options", "one of type string or object", options);
    const { encoding, signal } = options;
    if (encoding && encoding !== "utf8" && encoding !== "utf-8" && encoding !== "buffer" && !Buffer.isEncoding(encoding)) {
      throw wrongValue("encoding", encoding, "is invalid encoding");
    }
    if (signal?.aborted) throw aborted(signal);
    return options;
  }

  function modeOf(mode, otherwise) {
    if (mode === undefined || mode === null) return otherwise;
    const bits = typeof mode === "string" && /^[0-7]+$/.test(mode) ? parseInt(mode, 8) : mode;
    if (!Number.isInteger(bits) || bits < 0) throw wrongValue("mode", mode, "must be a 32-bit unsigned integer or an octal string");
    return bits & 0o777;
  }

  const constants = Object.freeze({
    F_OK: 0, X_OK: 1, W_OK: 2, R_OK: 4,
    COPYFILE_EXCL: 1, COPYFILE_FICLONE: 2,
    O_RDONLY: 0, O_WRONLY: 1, O_RDWR: 2, O_CREAT: 64, O_EXCL: 128, O_TRUNC: 512, O_APPEND: 1024,
    S_IFMT: 0o170000, S_IFIFO: 0o10000, S_IFCHR: 0o20000, S_IFDIR: 0o40000, S_IFBLK: 0o60000,
    S_IFREG: 0o100000, S_IFLNK: 0o120000, S_IFSOCK: 0o140000,
    S_IRWXU: 0o700, S_IRUSR: 0o400, S_IWUSR: 0o200, S_IXUSR: 0o100,
    S_IRWXG: 0o70, S_IRGRP: 0o40, S_IWGRP: 0o20, S_IXGRP: 0o10,
    S_IRWXO: 0o7, S_IROTH: 0o4, S_IWOTH: 0o2, S_IXOTH: 0o1,
  });

  function flagsOf(flags) {
    if (typeof flags === "number") {
      const has = name => (flags & constants[name]) !== 0;
      return {
        read: !has("O_WRONLY"), write: has("O_WRONLY") || has("O_RDWR"),
        create: has("O_CREAT"), exclusive: has("O_EXCL"), truncate: has("O_TRUNC"), append: has("O_APPEND"),
      };
    }
    if (!/^(r|rs|sr|w|wx|xw|a|ax|xa|as|sa)\+?$/.test(flags)) throw wrongValue("flags", flags);
    const has = letter => flags.includes(letter);
    return {
      read: has("r") || has("+"), write: !has("r") || has("+"),
      create: !has("r"), exclusive: has("x"), truncate: has("w"), append: has("a"),
    };
  }

  // The arguments of a copy or a rename. A repaired run skips the writes that an earlier attempt made
  // with the same arguments, but its scratch files are new: their time sets the two requests apart.
  function transfer(path, dest) {
    const fromScratch = native.module("path").resolve(path).startsWith(`${tmpdir()}/`);
    return { path, dest, written: fromScratch ? native.ask("fs.changed", { path }) : undefined };
  }

  return { transfer, drafts, constants, pathOf, optionsOf, modeOf, flagsOf };
})
