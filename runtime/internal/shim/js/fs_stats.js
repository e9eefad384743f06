// Stats, Dirent and Dir.
(function (load) {
  const { constants } = load("fs_arguments");
  const types = {
    isFile: "S_IFREG", isDirectory: "S_IFDIR", isSymbolicLink: "S_IFLNK",
    isFIFO: "S_IFIFO", isSocket: "S_IFSOCK", isBlockDevice: "S_IFBLK", isCharacterDevice: "S_IFCHR",
  };
  const times = ["atime", "mtime", "ctime", "birthtime"];

  function addTypeTests(Class, modeOf) {
    for (const [test, type] of Object.entries(types)) {
      const value = function () {
        return (modeOf(this) & constants.S_IFMT) === constants[type];
      };
      Object.defineProperty(Class.prototype, test, { value, writable: true, configurable: true });
    }
  }

  class Stats {
    // The host writes the inode as text and each time in two parts, as they outgrow a number.
    constructor(info, bigint) {
      const number = bigint ? BigInt : Number;
      for (const field of ["dev", "mode", "nlink", "uid", "gid", "rdev", "blksize", "ino", "size", "blocks"]) {
        this[field] = number(info[field]);
      }
      for (const time of times) {
        const [seconds, nanoseconds] = info[time];
        if (bigint) this[`${time}Ns`] = BigInt(seconds) * 1000000000n + BigInt(nanoseconds);
        this[`${time}Ms`] = bigint ? this[`${time}Ns`] / 1000000n : seconds * 1e3 + nanoseconds / 1e6;
      }
    }
  }
  addTypeTests(Stats, stats => Number(stats.mode));
  for (const time of times) {
    Object.defineProperty(Stats.prototype, time, {
      get() {
        return new Date(Math.round(Number(this[`${time}Ms`])));
      },
      enumerable: true,
      configurable: true,
    });
  }

  class Dirent {
    #type;

    constructor(name, type, parentPath) {
      this.name = name;
      this.parentPath = parentPath;
      this.#type = type;
    }
    // The name of parentPath up to Node 23, which models still write.
    get path() {
      return this.parentPath;
    }
    static typeOf(entry) {
      return entry.#type;
    }
  }
  addTypeTests(Dirent, Dirent.typeOf);

  class Dir {
    #entries;

    constructor(path, entries) {
      this.path = path;
      this.#entries = entries.values();
    }
    readSync() {
      return this.#entries.next().value ?? null;
    }
    closeSync() {
      this.#entries = [].values();
    }
    read(callback) {
      return callback ? load("fs_async").withCallback(() => this.readSync())(callback) : Promise.resolve(this.readSync());
    }
    close(callback) {
      return callback ? load("fs_async").withCallback(() => this.closeSync())(callback) : Promise.resolve(this.closeSync());
    }
    [Symbol.asyncIterator]() {
      return load("common").asyncIterator(() => this.#entries.next());
    }
  }

  return { Stats, Dirent, Dir };
})
