// The path module. Paths are POSIX ones on every system.
(function (load) {
  const { checkType, unsupported, lacking } = load("errors");
  const checked = (path, name = "path") => checkType(path, name, "string");
  const isAbsolute = path => checked(path).startsWith("/");

  function segments(path) {
    const kept = [];
    for (const name of path.split("/")) {
      if (name === "" || name === ".") continue;
      if (name === ".." && kept.length > 0 && kept.at(-1) !== "..") kept.pop();
      else if (name !== ".." || path[0] !== "/") kept.push(name);
    }
    return kept;
  }

  function normalize(path) {
    const clean = (isAbsolute(path) ? "/" : "") + segments(path).join("/") || ".";
    return path.endsWith("/") && clean !== "/" ? `${clean}/` : clean;
  }

  const join = (...paths) => normalize(paths.filter(path => checked(path) !== "").join("/"));

  function resolve(...paths) {
    const start = paths.findLastIndex((path, i) => isAbsolute(checked(path, `paths[${i}]`)));
    return `/${segments((start < 0 ? [process.cwd(), ...paths] : paths.slice(start)).join("/")).join("/")}`;
  }

  function relative(from, to) {
    const [up, down] = [checked(from, "from"), checked(to, "to")].map(path => segments(resolve(path)));
    let shared = 0;
    while (shared < up.length && up[shared] === down[shared]) shared++;
    return up.slice(shared).fill("..").concat(down.slice(shared)).join("/");
  }

  function parse(path) {
    const root = isAbsolute(path) ? "/" : "";
    let end = path.length;
    while (path[end - 1] === "/") end--;
    const slash = path.lastIndexOf("/", end - 1);
    const base = path.slice(slash + 1, end);
    const dot = base.lastIndexOf(".");
    const ext = dot > 0 && base !== ".." ? base.slice(dot) : "";
    return { root, dir: slash > 0 ? path.slice(0, slash) : root, base, ext, name: base.slice(0, base.length - ext.length) };
  }

  function dirname(path) {
    const { dir, base } = parse(path);
    return dir === "/" && base !== "" && path.startsWith("//") ? "//" : dir || ".";
  }

  function basename(path, suffix = "") {
    const { base } = parse(path);
    if (path === checked(suffix, "suffix")) return "";
    return base !== suffix && base.endsWith(suffix) ? base.slice(0, base.length - suffix.length) : base;
  }

  function format(parts) {
    const { root, dir, base, name, ext } = checkType(parts, "pathObject", "object");
    const file = base || (name || "") + (ext ? ext.replace(/^\.?/, ".") : "");
    return dir && dir !== root ? `${dir}/${file}` : (root || "") + file;
  }

  const path = {
    resolve, normalize, isAbsolute, join, relative, dirname, basename, format, parse,
    extname: name => parse(name).ext,
    toNamespacedPath: name => name,
    sep: "/",
    delimiter: ":",
  };
  path.posix = path;
  Object.defineProperty(path, "win32", {
    get() {
      throw unsupported("path.win32", 'Use path on text.replaceAll("\\\\", "/").');
    },
  });
  return lacking(path, "path", "matchesGlob");
})
