// The operations of fs, in their synchronous form, by the names of the asynchronous ones.
(function (load, native) {
  const { coded, wrongType, checkData, checkCount, toBuffer } = load("common");
  const { constants, transfer, pathOf, optionsOf, modeOf, flagsOf } = load("fs_arguments");
  const { ask } = native;

  // Calls use with the open file behind a descriptor or a FileHandle, or with a path opened for the call.
  function withFile(file, flag, use) {
    const { OpenFile, fileOf } = load("open_file");
    if (isOpen(file)) return use(fileOf(file.fd ?? file, flag === "r" ? "read" : "write"));
    const opened = new OpenFile(file, flag);
    try {
      return use(opened);
    } finally {
      opened.close();
    }
  }
  const isOpen = file => typeof file === "number" || typeof file?.fd === "number";

  function write(file, data, options, usualFlag) {
    const { encoding, mode, flag = usualFlag } = optionsOf(options);
    checkData(data);
    const { create, exclusive, append } = flagsOf(flag);
    if (isOpen(file) || !create) withFile(file, flag, opened => opened.write(toBuffer(data, encoding)));
    else ask("fs.write", { path: pathOf(file), exclusive, append, mode: modeOf(mode, 0o666) }, data, encoding);
  }

  function stat(op, path, options) {
    try {
      return new (load("fs_stats").Stats)(ask(op, { path: pathOf(path) }), options?.bigint);
    } catch (error) {
      if (options?.throwIfNoEntry === false && (error.code === "ENOENT" || error.code === "ENOTDIR")) return undefined;
      throw error;
    }
  }

  const encodeName = (name, encoding) =>
    !encoding || /^utf-?8$/i.test(encoding) ? name : encoding === "buffer" ? Buffer.from(name) : Buffer.from(name).toString(encoding);

  function secondsOf(time, name) {
    const seconds = time instanceof Date ? time.getTime() / 1000 : Number(time);
    if (Number.isFinite(seconds)) return seconds;
    throw wrongType(name, "an instance of Date or a time in seconds", time);
  }

  const operations = {
    readFile(file, options) {
      const { encoding, flag = "r" } = optionsOf(options);
      if (isOpen(file) || flag !== "r") return withFile(file, flag, opened => opened.readRest(encoding));
      return native.read("fs.read", { path: pathOf(file) }, encoding);
    },
    writeFile: (file, data, options) => write(file, data, options, "w"),
    appendFile: (file, data, options) => write(file, data, options, "a"),
    stat: (path, options) => stat("fs.stat", path, options),
    lstat: (path, options) => stat("fs.lstat", path, options),
    access: (path, mode) => ask("fs.access", { path: pathOf(path), mode: checkCount(mode ?? 0, "mode") }),
    realpath: (path, options) => encodeName(ask("fs.realpath", { path: native.module("path").normalize(pathOf(path)) }), optionsOf(options).encoding),
    readlink: (path, options) => encodeName(ask("fs.readlink", { path: pathOf(path) }), optionsOf(options).encoding),

    readdir(folder, options) {
      const { encoding, recursive, withFileTypes } = optionsOf(options);
      const path = pathOf(folder);
      const { paths, types } = ask("fs.list", { path, recursive: Boolean(recursive) });
      if (!withFileTypes) return encoding ? paths.map(name => encodeName(name, encoding)) : paths;
      const { Dirent } = load("fs_stats");
      return paths.map((name, i) => {
        const slash = name.lastIndexOf("/");
        const parent = slash < 0 ? path : native.module("path").join(path, name.slice(0, slash));
        return new Dirent(encodeName(name.slice(slash + 1), encoding), types[i], parent);
      });
    },
    opendir: (path, options) => new (load("fs_stats").Dir)(path, operations.readdir(path, { ...optionsOf(options), withFileTypes: true })),
    glob: (pattern, options) => load("fs_glob")(pattern, options),

    mkdir(path, options) {
      const { recursive, mode } = typeof options === "object" && options !== null ? options : { mode: options };
      return ask("fs.mkdir", { path: pathOf(path), recursive: Boolean(recursive), mode: modeOf(mode, 0o777) }) || undefined;
    },
    mkdtemp(prefix, options) {
      const path = pathOf(prefix, "prefix") + Math.random().toString(36).slice(2, 8).padEnd(6, "0");
      operations.mkdir(path, 0o700);
      return encodeName(path, optionsOf(options).encoding);
    },
    rename: (from, to) => ask("fs.rename", transfer(pathOf(from, "oldPath"), pathOf(to, "newPath"))),
    copyFile: (from, to, mode) =>
      ask("fs.copy", { ...transfer(pathOf(from, "src"), pathOf(to, "dest")), exclusive: (mode & constants.COPYFILE_EXCL) !== 0 }),
    cp: (from, to, options) => load("fs_copy").copySync(from, to, options),
    unlink: path => ask("fs.unlink", { path: pathOf(path) }),
    rmdir: (path, options) => ask(options?.recursive ? "fs.remove" : "fs.rmdir", { path: pathOf(path) }),
    rm(path, options) {
      let stats;
      try {
        stats = operations.lstat(path);
      } catch (error) {
        if (options?.force && (error.code === "ENOENT" || error.code === "ENOTDIR")) return;
        throw error;
      }
      if (stats.isDirectory() && !options?.recursive) {
        throw coded(Error, "ERR_FS_EISDIR", `Path is a directory: rm returned EISDIR (is a directory) ${path}. Pass { recursive: true }.`);
      }
      ask("fs.remove", { path: pathOf(path) });
    },
    truncate: (path, length = 0) => ask("fs.truncate", { path: pathOf(path), length: checkCount(length, "len") }),
    chmod: (path, mode) => ask("fs.chmod", { path: pathOf(path), mode: modeOf(mode ?? -1) }),
    utimes: (path, atime, mtime) => ask("fs.utimes", { path: pathOf(path), atime: secondsOf(atime, "atime"), mtime: secondsOf(mtime, "mtime") }),
  };

  // Adds what Node has and a mount does not allow.
  function refuseTheRest(module, suffixes) {
    const { lacking } = load("common");
    const named = (...names) => names.flatMap(name => suffixes.map(suffix => name + suffix)).join(" ");
    lacking(module, "fs", named("symlink", "link"), "A program cannot make links. Copy the file instead.");
    lacking(module, "fs", named("chown", "lchown", "lutimes", "statfs"), "A mount shows files, and nothing of the machine.");
    return lacking(module, "fs", "watch watchFile unwatchFile", "Read the file again when you need it.");
  }

  return { operations, refuseTheRest };
})
