// DOMException.
(function (load) {
  const CODES = {
    IndexSizeError: 1, HierarchyRequestError: 3, WrongDocumentError: 4, InvalidCharacterError: 5, NoModificationAllowedError: 7,
    NotFoundError: 8, NotSupportedError: 9, InUseAttributeError: 10, InvalidStateError: 11, SyntaxError: 12,
    InvalidModificationError: 13, NamespaceError: 14, InvalidAccessError: 15, TypeMismatchError: 17, SecurityError: 18,
    NetworkError: 19, AbortError: 20, URLMismatchError: 21, QuotaExceededError: 22, TimeoutError: 23,
    InvalidNodeTypeError: 24, DataCloneError: 25,
  };

  class DOMException extends Error {
    #name;

    constructor(message = "", options = "Error") {
      const named = typeof options === "object" && options !== null ? options : { name: options };
      super(message, named);
      this.#name = String(named.name ?? "Error");
    }
    get name() {
      return #name in this ? this.#name : "Error";
    }
    get code() {
      return CODES[this.name] ?? 0;
    }
  }
  Object.assign(DOMException, { ABORT_ERR: CODES.AbortError, TIMEOUT_ERR: CODES.TimeoutError, DATA_CLONE_ERR: CODES.DataCloneError });
  load("errors").tag(DOMException);
  return DOMException;
})
