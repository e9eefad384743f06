// The fs module.
(function (load) {
  const { lazily } = load("common");
  const { constants } = load("fs_arguments");
  const { operations, refuseTheRest } = load("fs_operations");
  const { withCallback, withPromise } = load("fs_async");
  const promisified = Symbol.for("nodejs.util.promisify.custom");
  const fs = { constants, F_OK: constants.F_OK, R_OK: constants.R_OK, W_OK: constants.W_OK, X_OK: constants.X_OK };

  function add(name, operation, report) {
    fs[`${name}Sync`] = operation;
    fs[name] = withCallback(operation, report);
  }

  for (const name of Object.keys(operations)) add(name, operations[name]);
  for (const name of ["open", "close", "read", "write", "writev", "fstat", "ftruncate", "fsync", "fdatasync"]) {
    const givesBuffer = name === "read" || name.startsWith("write");
    add(name, (...args) => load("open_file").operations[name](...args), givesBuffer ? (count, args) => [count, args[1]] : undefined);
  }
  fs.read[promisified] = withPromise((fd, buffer, ...rest) => ({ bytesRead: fs.readSync(fd, buffer, ...rest), buffer }));
  fs.write[promisified] = withPromise((fd, buffer, ...rest) => ({ bytesWritten: fs.writeSync(fd, buffer, ...rest), buffer }));
  fs.realpathSync.native = fs.realpathSync;
  fs.realpath.native = fs.realpath;

  const closeThen = fs.close;
  fs.close = (fd, callback = error => { if (error) throw error; }) => closeThen(fd, callback);

  fs.existsSync = path => {
    try {
      operations.access(path);
      return true;
    } catch {
      return false;
    }
  };
  fs.exists = (path, callback) => void setImmediate(callback, fs.existsSync(path));
  fs.exists[promisified] = withPromise(fs.existsSync);

  fs.createReadStream = (path, options) => new fs.ReadStream(path, options);
  fs.createWriteStream = (path, options) => new fs.WriteStream(path, options);

  return lazily(refuseTheRest(fs, ["", "Sync"]), {
    promises: () => load("fs_promises"),
    ReadStream: () => load("fs_streams").ReadStream,
    WriteStream: () => load("fs_streams").WriteStream,
    Stats: () => load("fs_stats").Stats,
    Dirent: () => load("fs_stats").Dirent,
    Dir: () => load("fs_stats").Dir,
  });
})
