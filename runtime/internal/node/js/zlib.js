// The zlib module.
(function (load, native) {
  const { checkInteger, checkBytes, unsupported, lacking, withCallback } = load("errors");
  const constants = {
    Z_NO_COMPRESSION: 0, Z_BEST_SPEED: 1, Z_BEST_COMPRESSION: 9, Z_DEFAULT_COMPRESSION: -1,
    Z_NO_FLUSH: 0, Z_SYNC_FLUSH: 2, Z_FULL_FLUSH: 3, Z_FINISH: 4,
  };

  function checkOptions(options) {
    for (const name of ["dictionary", "info", "strategy"]) {
      if (options?.[name]) throw unsupported(`zlib's option ${name}`, "It has level, maxOutputLength and finishFlush.");
    }
    return options ?? {};
  }

  const compressor = format => (data, options) => {
    const { level = constants.Z_DEFAULT_COMPRESSION } = checkOptions(options);
    return native.compress(format, checkBytes(data, "buffer"), checkInteger(level, "options.level", -1, 9));
  };

  const decompressor = format => (data, options) => {
    const { maxOutputLength = Number.MAX_SAFE_INTEGER, finishFlush = constants.Z_FINISH } = checkOptions(options);
    const limit = checkInteger(maxOutputLength, "options.maxOutputLength", 1);
    return native.decompress(format, checkBytes(data, "buffer"), limit, finishFlush !== constants.Z_FINISH);
  };

  // The stream gives nothing until it has all of its input.
  const asStream = operation => options => {
    const chunks = [];
    return require("stream").Transform({
      transform(chunk, encoding, done) {
        chunks.push(chunk);
        done();
      },
      flush(done) {
        withCallback(operation)(load("buffer").Buffer.concat(chunks), options, done);
      },
    });
  };

  const zlib = { constants, crc32: (data, start = 0) => native.crc32(data, start) };
  const operations = {
    gzip: compressor("gzip"), deflate: compressor("zlib"), deflateRaw: compressor("raw"),
    gunzip: decompressor("gzip"), inflate: decompressor("zlib"), inflateRaw: decompressor("raw"), unzip: decompressor("either"),
  };
  for (const [name, operation] of Object.entries(operations)) {
    zlib[`${name}Sync`] = operation;
    zlib[name] = withCallback(operation);
    zlib[`create${name[0].toUpperCase()}${name.slice(1)}`] = asStream(operation);
  }
  return lacking(zlib, "zlib", "brotliCompress brotliCompressSync brotliDecompress brotliDecompressSync createBrotliCompress createBrotliDecompress " +
    "zstdCompress zstdCompressSync zstdDecompress zstdDecompressSync");
})
