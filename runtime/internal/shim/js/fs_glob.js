// fs.glob. The host matches the patterns; an exclude function is asked here.
(function (load, native) {
  const { wrongType, cwd } = load("common");
  const { pathOf, optionsOf } = load("fs_arguments");

  function listOf(patterns, name) {
    const list = [patterns].flat();
    if (list.every(pattern => typeof pattern === "string")) return list;
    throw wrongType(name, "of type string or an array of strings", patterns);
  }

  return function glob(pattern, options) {
    const { cwd: folder, exclude = [], withFileTypes } = optionsOf(options);
    const { basename, dirname, join } = native.module("path");
    const start = pathOf(folder === undefined ? cwd() : folder, "options.cwd");
    const asks = typeof exclude === "function";
    const { paths, types } = native.ask("fs.glob", { path: start, patterns: listOf(pattern, "patterns"), exclude: asks ? [] : listOf(exclude, "options.exclude") });

    function entryOf(path, type) {
      const parent = path.startsWith("/") ? dirname(path) : join(start, dirname(path));
      return new (load("fs_stats").Dirent)(basename(path), type, parent);
    }

    // Node asks on its way down, with a name at some steps and a path at others.
    const verdicts = new Map([[".", false], ["/", false]]);
    function excluded(path, type) {
      if (!verdicts.has(path)) {
        const above = excluded(dirname(path), load("fs_arguments").constants.S_IFDIR);
        verdicts.set(path, above || (withFileTypes ? exclude(entryOf(path, type)) : exclude(basename(path)) || exclude(path)));
      }
      return verdicts.get(path);
    }

    const kept = paths.map((path, i) => [path, types[i]]).filter(([path, type]) => !asks || !excluded(path, type));
    return kept.map(([path, type]) => (withFileTypes ? entryOf(path, type) : path));
  };
})
