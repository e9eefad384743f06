// The fs/promises module.
(function (load, native) {
  const { asyncIterator } = load("common");
  const { constants, optionsOf } = load("fs_arguments");
  const { operations, refuseTheRest } = load("fs_operations");
  const { withPromise } = load("fs_async");
  const promises = { constants };
  for (const name of Object.keys(operations)) promises[name] = withPromise(operations[name]);

  // Here the data may also be a stream, or another iterable of chunks.
  for (const [name, usualFlag] of [["writeFile", "w"], ["appendFile", "a"]]) {
    const writeWhole = promises[name];
    promises[name] = (file, data, options) => {
      const inChunks = typeof data === "object" && !ArrayBuffer.isView(data) && (data?.[Symbol.iterator] || data?.[Symbol.asyncIterator]);
      return inChunks ? writeChunks(file, data, options, usualFlag) : writeWhole(file, data, options);
    };
  }

  async function writeChunks(file, chunks, options, usualFlag) {
    const { encoding, mode, signal, flag = usualFlag } = optionsOf(options);
    const borrowed = file instanceof FileHandle;
    const output = new (load("fs_streams").WriteStream)(file, { fd: borrowed ? file.fd : undefined, autoClose: !borrowed, flags: flag, encoding, mode });
    await load("stream").promises.pipeline(chunks, output, { signal });
  }

  promises.cp = (from, to, options) => load("fs_copy").copyAsync(from, to, options);

  promises.glob = (pattern, options) => {
    let found;
    return asyncIterator(() => (found ??= operations.glob(pattern, options).values()).next());
  };

  const open = () => load("open_file").operations;

  class FileHandle {
    constructor(fd) {
      this.fd = fd;
    }
    readFile(options) {
      return promises.readFile(this, options);
    }
    writeFile(data, options) {
      return promises.writeFile(this, data, options);
    }
    appendFile(data, options) {
      return promises.appendFile(this, data, options);
    }
    createReadStream(options) {
      return new (load("fs_streams").ReadStream)(undefined, { ...options, fd: this });
    }
    createWriteStream(options) {
      return new (load("fs_streams").WriteStream)(undefined, { ...options, fd: this });
    }
    readLines(options) {
      return native.module("readline").createInterface({ input: this.createReadStream(options) });
    }
  }

  const methods = {
    read(fd, target, ...rest) {
      if (ArrayBuffer.isView(target)) return { bytesRead: open().read(fd, target, ...rest), buffer: target };
      return methods.read(fd, target?.buffer ?? Buffer.alloc(16384), target);
    },
    write: (fd, buffer, ...rest) => ({ bytesWritten: open().write(fd, buffer, ...rest), buffer }),
    writev: (fd, buffers, position) => ({ bytesWritten: open().writev(fd, buffers, position), buffers }),
    stat: (fd, options) => open().fstat(fd, options),
    truncate: (fd, length) => open().ftruncate(fd, length),
    sync: fd => open().fsync(fd),
    datasync: fd => open().fdatasync(fd),
  };
  for (const [name, method] of Object.entries(methods)) {
    FileHandle.prototype[name] = function (...args) {
      return withPromise(method)(this.fd, ...args);
    };
  }
  FileHandle.prototype.close = async function () {
    const { fd } = this;
    this.fd = -1;
    if (fd !== -1) open().close(fd);
  };
  FileHandle.prototype[Symbol.asyncDispose ?? Symbol.for("Symbol.asyncDispose")] = FileHandle.prototype.close;

  promises.open = withPromise((path, flags, mode) => new FileHandle(open().open(path, flags, mode)));

  return refuseTheRest(promises, [""]);
})
