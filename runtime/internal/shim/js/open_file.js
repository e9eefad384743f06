// File descriptors. The host keeps nothing open, so a descriptor is a path and a position.
(function (load, native) {
  const { coded, wrongType, checkData, checkCount, toBuffer, tmpdir } = load("common");
  const { drafts, transfer, pathOf, modeOf, flagsOf } = load("fs_arguments");
  const files = new Map();
  let lastDescriptor = 2;

  const resolve = path => native.module("path").resolve(path);

  const badDescriptor = syscall =>
    Object.assign(coded(Error, "EBADF", `EBADF: bad file descriptor, ${syscall}`), { errno: -9, syscall });

  // A journal must have room for the write that waits for approval.
  const MOST_HELD = 32 << 20;

  class OpenFile {
    #flags;
    #position = 0;
    #inode; // set for a file that others may replace while it is read
    #replacing; // while path is a draft: the file that it will replace
    #held; // where each write needs approval: what has been written and not yet sent. See #hold.
    unlisted = false; // it is held, and its folder does not show it yet

    constructor(path, flags, mode) {
      this.#flags = flagsOf(flags ?? "r");
      this.path = pathOf(path);
      this.fd = ++lastDescriptor;
      const { read, write, create, exclusive, truncate, append } = this.#flags;
      const creation = { path: this.path, exclusive, append: !truncate, mode: modeOf(mode, 0o666) };
      const holding = (!read && (truncate || append)) || undefined;
      if (exclusive) native.ask("fs.write", creation);
      const found = native.ask("fs.open", { path: this.path, write: write && !exclusive, optional: create, holding });
      if (found?.hold && !drafts.has(resolve(this.path))) {
        this.#hold(!exclusive && (truncate || found.missing) ? creation : undefined, found.missing);
      } else if (truncate && found?.size > 0 && !found.scratch) {
        this.#startDraft();
      } else if (!exclusive && (!found || found.missing || truncate)) {
        native.ask("fs.write", creation);
      } else if (!write && !found.scratch) {
        this.#inode = found.ino;
      }
      files.set(this.fd, this);
    }

    // A person is asked once about the whole content, and not about the opening and each chunk.
    #hold(creation, isNew) {
      this.#held = { creation, parts: [], size: 0 };
      this.unlisted = isNew;
      drafts.set(resolve(this.path), this);
      native.lastTasks.push(() => this.commit());
    }

    #sendHeld() {
      const held = this.#held;
      if (!held || (held.size === 0 && !held.creation)) return;
      const { creation, parts } = held;
      Object.assign(held, { creation: undefined, parts: [], size: 0 });
      this.unlisted = false;
      try {
        const data = Buffer.concat(parts);
        if (creation) native.ask("fs.write", creation, data);
        else this.#send(data, this.#position);
        this.#position += data.length;
      } catch (error) {
        throw (held.failure = error); // What follows must not be written as if this had been.
      }
    }

    // The old content stays until the new is whole: until then, writes go to a draft in the scratch folder.
    #startDraft() {
      this.#replacing = this.path;
      this.path = `${tmpdir()}/.draft-${this.fd}`;
      native.ask("fs.write", { path: this.path });
      drafts.set(resolve(this.#replacing), this);
      native.lastTasks.push(() => this.commit());
    }

    #endDraft() {
      const draft = this.path;
      this.path = this.#replacing;
      this.#replacing = undefined;
      drafts.delete(resolve(this.path));
      return draft;
    }

    commit() {
      this.#sendHeld();
      if (!this.#replacing) return;
      const draft = this.#endDraft();
      native.ask("fs.copy", transfer(draft, this.path));
      native.ask("fs.remove", { path: draft });
    }

    // With discard, a file that was being replaced stays as it was.
    close(discard) {
      files.delete(this.fd);
      if (this.#held) drafts.delete(resolve(this.path));
      if (discard && this.#held?.creation?.append === false) this.#held = undefined;
      if (discard && this.#replacing) native.ask("fs.remove", { path: this.#endDraft() });
      this.commit();
    }

    read(length, position) {
      if (!this.#flags.read) throw badDescriptor("read");
      const data = native.read("fs.readAt", { path: pathOf(this.path), offset: position ?? this.#position, length, inode: this.#inode });
      if (position === undefined) this.#position += data.length;
      return data;
    }

    readRest(encoding) {
      if (!this.#flags.read) throw badDescriptor("read");
      const data = native.read("fs.read", { path: pathOf(this.path) }).subarray(this.#position);
      this.#position += data.length;
      return encoding ? data.toString(encoding) : data;
    }

    write(data, position) {
      if (!this.#flags.write) throw badDescriptor("write");
      const held = this.#held;
      if (held?.failure) throw held.failure;
      if (held && position === undefined) {
        held.parts.push(Buffer.from(data));
        if ((held.size += data.length) >= MOST_HELD) this.#sendHeld();
        return data.length;
      }
      pathOf(this.path); // What is held for this file goes first.
      this.#send(data, position ?? this.#position);
      if (position === undefined) this.#position += data.length;
      return data.length;
    }

    #send(data, offset) {
      if (this.#flags.append) native.ask("fs.write", { path: this.path, append: true }, data);
      else native.ask("fs.writeAt", { path: this.path, offset }, data);
    }
  }

  function fileOf(fd, syscall) {
    if (typeof fd !== "number") throw wrongType("fd", "of type number", fd);
    if (fd === 0) throw load("process").noInput();
    if (fd === 1 || fd === 2) return { write: data => (native.module("process")[fd === 1 ? "stdout" : "stderr"].write(data), data.length) };
    if (!files.has(fd)) throw badDescriptor(syscall);
    return files.get(fd);
  }

  const positionOf = position => (position === undefined || position === null || position < 0 ? undefined : checkCount(position, "position"));

  // Reads (buffer, offset, length, position) or (buffer, options).
  function span(buffer, offset, length, position) {
    if (!ArrayBuffer.isView(buffer)) throw wrongType("buffer", "an instance of Buffer, TypedArray, or DataView", buffer);
    if (typeof offset === "object" && offset !== null) ({ offset, length, position } = offset);
    const start = checkCount(offset ?? 0, "offset");
    const end = start + checkCount(length ?? buffer.byteLength - start, "length");
    if (end > buffer.byteLength) {
      throw coded(RangeError, "ERR_OUT_OF_RANGE", `The value of "length" is out of range. It must be <= ${buffer.byteLength - start}. Received ${length}`);
    }
    return [toBuffer(buffer).subarray(start, end), positionOf(position)];
  }

  const operations = {
    open: (path, flags, mode) => new OpenFile(path, flags, mode).fd,
    close: fd => fileOf(fd, "close").close(),
    read(fd, ...args) {
      const [target, position] = span(...args);
      const data = fileOf(fd, "read").read(target.length, position);
      target.set(data);
      return data.length;
    },
    write(fd, data, ...args) {
      if (typeof checkData(data, "buffer") !== "string") return fileOf(fd, "write").write(...span(data, ...args));
      return fileOf(fd, "write").write(toBuffer(data, args[1]), positionOf(args[0]));
    },
    writev: (fd, buffers, position) => operations.write(fd, Buffer.concat(buffers.map(each => toBuffer(each))), { position }),
    fstat: (fd, options) => new (load("fs_stats").Stats)(native.ask("fs.stat", { path: pathOf(fileOf(fd, "fstat").path) }), options?.bigint),
    ftruncate: (fd, length = 0) => native.ask("fs.truncate", { path: pathOf(fileOf(fd, "ftruncate").path), length: checkCount(length, "len") }),
    fsync: fd => fileOf(fd, "fsync").commit(),
    fdatasync: fd => fileOf(fd, "fdatasync").commit(),
  };

  return { OpenFile, fileOf, operations };
})
