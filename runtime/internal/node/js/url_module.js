// The url module, with the parser that Node had before URL.
(function (load, native) {
  const { coded, checkType, lacking } = load("errors");
  const { URL, URLSearchParams } = load("url");
  const SLASHED = /^(https?|ftp|gopher|file|wss?):$/;
  const percent = c => `%${c.charCodeAt(0).toString(16).toUpperCase().padStart(2, "0")}`;
  const domainToASCII = domain => URL.parse(`ws://${domain}`)?.hostname ?? "";

  function Url() {
    for (const key of ["protocol", "slashes", "auth", "host", "port", "hostname", "hash", "search", "query", "pathname", "path", "href"]) this[key] = null;
  }
  Url.prototype.format = function () {
    return format(this);
  };

  // Moves the authority from the start of the text into the URL, and returns what follows it.
  function takeAuthority(url, text) {
    const [whole, auth, hostname, port] = text.match(/^(?:([^/?#]*)@)?(\[[^\]/?#]*\]|[^:/?# "%';<>\\^`{|}]*)(?::(\d*)(?=$|[/?#]))?/);
    if (text[whole.length] === ":") throw coded(TypeError, "ERR_INVALID_ARG_VALUE", "Invalid port in url");
    const name = /[^\0-\x7f]/.test(hostname) ? domainToASCII(hostname) : hostname.toLowerCase();
    url.auth = auth === undefined ? null : decodeURIComponent(auth);
    url.port = port || null;
    url.host = port ? `${name}:${port}` : name;
    url.hostname = name.replace(/^\[|\]$/g, "");
    return text.slice(whole.length);
  }

  function parse(input, parseQuery, slashesDenoteHost) {
    if (input instanceof Url) return input;
    const url = new Url();
    const text = checkType(input, "url", "string").trim().replace(/^[^?#]*/, path => path.replaceAll("\\", "/"));
    url.protocol = text.match(/^[a-z0-9.+-]+:/i)?.[0].toLowerCase() ?? null;
    let rest = text.slice(url.protocol?.length);
    const script = url.protocol === "javascript:";
    if (!script && rest.startsWith("//") && (url.protocol || slashesDenoteHost || /^\/\/[^@/]+@[^@/]+/.test(rest))) {
      url.slashes = true;
      rest = takeAuthority(url, rest.slice(2));
    } else if (!script && url.protocol && !SLASHED.test(url.protocol)) {
      rest = takeAuthority(url, rest);
    }
    const barePath = /^\/[^#@\s]*$/.test(text);
    if (!script && !barePath) rest = rest.replace(/[\t\n\r "'<>\\^`{|}]/g, percent);
    const [, pathname, search = null, hash = null] = rest.match(/^([^?#]*)(\?[^#]*)?(#[^]*)?$/);
    Object.assign(url, { search, hash, pathname: pathname || (url.hostname && SLASHED.test(url.protocol) ? "/" : null) });
    url.query = parseQuery ? load("querystring").parse(search?.slice(1)) : search?.slice(1) ?? null;
    url.path = (url.pathname ?? "") + (search ?? "") || null;
    url.href = format(url);
    return url;
  }

  function formatURL(url, { auth = true, fragment = true, search = true, unicode = false } = {}) {
    const copy = Object.assign(new URL(url), !auth && { username: "", password: "" }, !fragment && { hash: "" }, !search && { search: "" });
    return unicode ? copy.href.replace(copy.hostname, native.toUnicode(copy.hostname)) : copy.href;
  }

  const startWith = (mark, text) => (!text || text.startsWith(mark) ? text || "" : mark + text);

  function format(url, options) {
    if (typeof url === "string") return parse(url).href;
    if (url instanceof URL) return formatURL(url, options);
    const protocol = url.protocol ? url.protocol.replace(/:?$/, ":") : "";
    const hostname = url.hostname?.includes(":") ? startWith("[", url.hostname.replace(/\]?$/, "]")) : url.hostname;
    let host = url.host || (hostname ? hostname + (url.port ? `:${url.port}` : "") : "");
    if (host && url.auth) host = `${encodeURIComponent(url.auth).replaceAll("%3A", ":")}@${host}`;
    const slashes = url.slashes || (SLASHED.test(protocol) && (host || protocol === "file:"));
    const pathname = (url.pathname ?? "").replace(/[#?]/g, percent);
    const search = url.search || (typeof url.query === "object" ? load("querystring").stringify(url.query) : "");
    return protocol + (slashes ? `//${host}${startWith("/", pathname)}` : host + pathname) +
      startWith("?", search.replaceAll("#", "%23")) + startWith("#", url.hash);
  }

  function resolve(from, to) {
    if (URL.canParse(from) || URL.canParse(to)) return new URL(to, URL.parse(from) ?? undefined).href;
    const { host, pathname, search, hash } = new URL(to, new URL(from, "relative:///"));
    const rooted = from.startsWith("/") || to.startsWith("/");
    return (host && `//${host}`) + (rooted ? pathname : pathname.slice(1)) + search + hash;
  }

  function fileURLToPath(input) {
    const url = new URL(input);
    if (url.protocol !== "file:") throw coded(TypeError, "ERR_INVALID_URL_SCHEME", "The URL must be of scheme file");
    if (url.hostname) throw coded(TypeError, "ERR_INVALID_FILE_URL_HOST", 'File URL host must be "localhost" or empty on linux');
    if (/%2f/i.test(url.pathname)) throw coded(TypeError, "ERR_INVALID_FILE_URL_PATH", "File URL path must not include encoded / characters");
    return decodeURIComponent(url.pathname);
  }

  function pathToFileURL(path) {
    const absolute = load("path").resolve(path).replace(/\/?$/, path.endsWith("/") ? "/" : "$&");
    return new URL(`file://${absolute.replace(/[\0- %\\?#[\]|~]/g, percent)}`);
  }

  return lacking({
    URL, URLSearchParams, Url, parse, format, resolve, fileURLToPath, pathToFileURL, domainToASCII,
    domainToUnicode: domain => native.toUnicode(domainToASCII(domain)),
  }, "url", "URLPattern resolveObject urlToHttpOptions fileURLToPathBuffer");
})
