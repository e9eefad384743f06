// fs.cp, on top of the other operations.
(function (load, native) {
  const { coded } = load("common");
  const { pathOf, optionsOf } = load("fs_arguments");
  const { operations: fs } = load("fs_operations");
  const { join, dirname, resolve } = native.module("path");

  // Yields each answer of the filter and takes it back, so that the caller may await it first.
  function* copy(from, to, options) {
    const { filter, recursive, force = true, errorOnExist, preserveTimestamps, dereference } = options;
    if (filter && !(yield filter(from, to))) return;
    const source = dereference ? fs.stat(from) : fs.lstat(from);
    const existing = fs.stat(to, { throwIfNoEntry: false });
    if (source.isSymbolicLink()) {
      throw coded(Error, "ERR_FS_CP_EINVAL", `${from} is a link, and a program cannot make links. Pass { dereference: true } to copy its target.`);
    }
    if (`${resolve(to)}/`.startsWith(`${resolve(from)}/`)) throw coded(Error, "ERR_FS_CP_EINVAL", `Cannot copy ${from} to itself or into itself: ${to}`);
    if (existing && source.isDirectory() !== existing.isDirectory()) {
      throw source.isDirectory()
        ? coded(Error, "ERR_FS_CP_DIR_TO_NON_DIR", `Cannot overwrite non-directory ${to} with directory ${from}`)
        : coded(Error, "ERR_FS_CP_NON_DIR_TO_DIR", `Cannot overwrite directory ${to} with non-directory ${from}`);
    }
    if (source.isDirectory()) {
      if (!recursive) throw coded(Error, "ERR_FS_EISDIR", `Recursive option not enabled, cannot copy a directory: ${from}`);
      fs.mkdir(to, { recursive: true });
      for (const name of fs.readdir(from)) yield* copy(join(from, name), join(to, name), options);
    } else if (!existing || force) {
      fs.mkdir(dirname(to), { recursive: true });
      fs.copyFile(from, to);
      if (preserveTimestamps) fs.utimes(to, source.atime, source.mtime);
    } else if (errorOnExist) {
      throw coded(Error, "ERR_FS_CP_EEXIST", `Target already exists: cp returned EEXIST (${to} already exists)`);
    }
  }

  const start = (from, to, options) => copy(pathOf(from, "src"), pathOf(to, "dest"), optionsOf(options));

  function copySync(from, to, options) {
    const steps = start(from, to, options);
    for (let step = steps.next(); !step.done; step = steps.next(step.value)) {
      if (typeof step.value?.then === "function") throw coded(TypeError, "ERR_INVALID_RETURN_VALUE", "The filter of cpSync must not be async. Use fs.promises.cp.");
    }
  }

  async function copyAsync(from, to, options) {
    const steps = start(from, to, options);
    for (let step = steps.next(); !step.done; ) step = steps.next(await step.value);
  }

  return { copySync, copyAsync };
})
