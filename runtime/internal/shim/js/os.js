// The os module. It answers alike on every machine, and tells nothing of this one.
(function (load) {
  const { cwd, tmpdir, lacking } = load("common");
  const os = {
    EOL: "\n",
    tmpdir,
    homedir: cwd,
    platform: () => "linux",
    type: () => "Linux",
    arch: () => "x64",
    endianness: () => "LE",
    availableParallelism: () => 1,
  };
  const machine = "cpus freemem totalmem hostname loadavg machine networkInterfaces release uptime userInfo version";
  return lacking(os, "os", machine, "A program cannot see the machine that it runs on.");
})
