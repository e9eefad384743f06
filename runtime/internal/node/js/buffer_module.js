// The buffer module.
(function (load) {
  const { checkBinary, lacking } = load("errors");
  const { Buffer, isUtf8, MAX_LENGTH } = load("buffer");
  const { bytesOf } = load("types");

  return lacking({
    Buffer, atob, btoa, ...load("blob"),
    isUtf8: input => isUtf8(checkBinary(input, "input")),
    isAscii: input => bytesOf(checkBinary(input, "input")).every(byte => byte < 0x80),
    kMaxLength: MAX_LENGTH,
    constants: { MAX_LENGTH },
  }, "buffer", "transcode resolveObjectURL");
})
