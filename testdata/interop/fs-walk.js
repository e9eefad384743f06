// Makes seeded random fs calls under a folder, and returns what came of each.
// Node and codemode run it on equal trees, and must give equal lists.
const fs = require("fs");
let state = seed;
const below = n => (state = (state * 48271) % 2147483647) % n;
const pick = list => list[below(list.length)];
const names = ["a", "b", "dir", "file.txt", "ü n", ".dot", "to-file", "to-dir", "dangling", "loop"];
const name = () => Array.from({ length: pick([1, 1, 1, 2, 2, 3]) }, () => pick(names)).join("/");
const path = () => `${root}/${pick(["", "", "", "", "./", "dir/../"])}${name()}`;
const text = () => pick(["", "one\n", "zwölf", "x".repeat(100)]);
const described = stats => [stats.isFile(), stats.isDirectory(), stats.isSymbolicLink(), stats.isFile() && [stats.size, stats.mode]];

function withFile(file, flags, use) {
  const fd = fs.openSync(file, flags);
  try {
    return use(fd);
  } finally {
    fs.closeSync(fd);
  }
}

// Two things that Node does are left out. A failed copy of a folder removes the file that it was to replace,
// and rmSync reports a path through a file or a looping link in words that change from version to version.
const copyFile = (from, to, mode) => (fs.existsSync(from) && fs.statSync(from).isDirectory() ? "skipped" : fs.copyFileSync(from, to, mode));
const rm = (file, options) => (fs.existsSync(`${require("path").dirname(file)}/`) ? fs.rmSync(file, options) : "skipped");

// Each gives a function and its arguments.
const calls = [
  () => ["readFileSync", path() + pick(["", "", "/"]), pick(["utf8", "hex", "base64", "latin1"])],
  () => ["writeFileSync", path(), text(), { flag: pick(["w", "w", "wx", "a", "ax", "r+"]), mode: pick([undefined, 0o600]) }],
  () => ["appendFileSync", path(), text(), pick(["utf8", "utf16le"])],
  () => ["mkdirSync", path()],
  () => ["readdirSync", path()],
  () => ["existsSync", path()],
  () => ["accessSync", path(), pick([0, 2, 4])],
  () => ["renameSync", path(), path()],
  () => [copyFile, path(), path(), pick([0, 1])],
  () => ["unlinkSync", path()],
  () => ["rmdirSync", path()],
  () => [rm, path(), { force: below(2) > 0, recursive: below(4) === 0 }],
  () => ["readlinkSync", path()],
  () => ["realpathSync", path()],
  () => ["truncateSync", path(), below(9)],
  () => [function mkdirAll(file) { return fs.mkdirSync(file, { recursive: true }); }, `${root}/${name()}`],
  () => [function stat(file) { return described(fs.statSync(file)); }, path()],
  () => [function lstat(file) { return described(fs.lstatSync(file)); }, path()],
  () => [function glob(pattern) { return fs.globSync(pattern, { cwd: root }).sort(); }, pick(["*", ".*", "{a,b,c}", "dir/*", "[a-c]/?", "*.txt", "**/file.txt"])],
  () => [function write(file, flags, data) { return withFile(file, flags, fd => [fs.writeSync(fd, data), fs.writeSync(fd, "!")]); }, path(), pick(["w", "a", "r+", "wx"]), text()],
];

const outcomes = [];
for (let i = 0; i < 150; i++) {
  const [operation, ...args] = pick(calls)();
  let outcome;
  try {
    outcome = (fs[operation] ?? operation)(...args);
  } catch (error) {
    outcome = `throws ${error.code}`;
  }
  outcomes.push(`${operation.name ?? operation} ${JSON.stringify(args)}: ${JSON.stringify(outcome)}`.replaceAll(root, ""));
}
return outcomes;
