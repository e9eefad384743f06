// util.parseArgs.
(function (load) {
  const { coded } = load("errors");
  const refusal = (kind, message) => coded(TypeError, `ERR_PARSE_ARGS_${kind}`, message);

  function tokenize(args, options) {
    const tokens = [];
    const longName = letter => Object.keys(options).find(name => options[name].short === letter) ?? letter;
    let ended = false;
    for (let i = 0; i < args.length; i++) {
      const [arg, index] = [args[i], i];
      const addOption = (name, rawName, inline) => {
        const value = inline ?? (options[name]?.type === "string" ? args[++i] : undefined);
        tokens.push({ kind: "option", name, rawName, index, value, inlineValue: value === undefined ? undefined : inline !== undefined });
      };
      if (ended || arg.length < 2 || arg[0] !== "-") {
        tokens.push({ kind: "positional", index, value: arg });
      } else if (arg === "--") {
        tokens.push({ kind: "option-terminator", index });
        ended = true;
      } else if (arg[1] === "-") {
        const [, rawName, inline] = arg.match(/^(--.[^=]*)(?:=(.*))?$/s);
        addOption(rawName.slice(2), rawName, inline);
      } else {
        // In a group of letters, the first that takes a value takes the rest.
        for (let at = 1; at < arg.length; at++) {
          const name = longName(arg[at]);
          const rest = options[name]?.type === "string" ? arg.slice(at + 1) : "";
          addOption(name, `-${arg[at]}`, rest || undefined);
          if (rest) break;
        }
      }
    }
    return tokens;
  }

  function check({ name, rawName, value, inlineValue }, option) {
    if (!option) throw refusal("UNKNOWN_OPTION", `Unknown option '${rawName}'`);
    const label = `${option.short ? `-${option.short}, ` : ""}--${name}`;
    if (option.type === "string" && value === undefined) throw refusal("INVALID_OPTION_VALUE", `Option '${label} <value>' argument missing`);
    if (option.type === "boolean" && value !== undefined) throw refusal("INVALID_OPTION_VALUE", `Option '${label}' does not take an argument`);
    if (inlineValue === false && /^-./.test(value)) throw refusal("INVALID_OPTION_VALUE", `Option '${rawName}' argument is ambiguous.`);
  }

  return function parseArgs(config = {}) {
    const { args = process.argv.slice(2), strict = true, allowPositionals = !strict, allowNegative = false } = config;
    const options = Object.assign(Object.create(null), config.options);
    const tokens = tokenize(args, options);
    const values = Object.create(null);
    const positionals = [];
    for (const token of tokens) {
      if (token.kind === "positional") {
        if (!allowPositionals) throw refusal("UNEXPECTED_POSITIONAL", `Unexpected argument '${token.value}'. This command does not take positional arguments`);
        positionals.push(token.value);
      } else if (token.kind === "option") {
        const negated = allowNegative && token.name.startsWith("no-") && token.value === undefined;
        if (negated) token.name = token.name.slice("no-".length);
        const option = options[token.name];
        if (strict) check(token, option);
        const value = token.value ?? !negated;
        if (option?.multiple) (values[token.name] ??= []).push(value);
        else values[token.name] = value;
      }
    }
    for (const [name, option] of Object.entries(options)) {
      if (option.default !== undefined) values[name] ??= option.default;
    }
    return config.tokens ? { values, positionals, tokens } : { values, positionals };
  };
})
