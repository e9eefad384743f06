package node

import (
	"bytes"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"errors"
	"hash/crc32"
	"io"

	"github.com/dop251/goja"

	"github.com/codemode/codemode/runtime/internal/realm"
)

func zlibNatives(r *realm.Realm) natives {
	return natives{
		"compress": func(call goja.FunctionCall) goja.Value {
			packed, err := compress(call.Argument(0).String(), bytesAt(r, call, 1), int(call.Argument(2).ToInteger()))
			if err != nil {
				panic(zlibError(r, err))
			}
			return NewBuffer(r, packed)
		},
		"decompress": func(call goja.FunctionCall) goja.Value {
			limit := call.Argument(2).ToInteger()
			data, err := decompress(call.Argument(0).String(), bytesAt(r, call, 1), limit+1)
			if int64(len(data)) > limit {
				panic(codedError(r, "RangeError", "ERR_BUFFER_TOO_LARGE", "Cannot create a Buffer larger than %d bytes", limit))
			}
			if mayBeCut := call.Argument(3).ToBoolean(); err != nil && (!mayBeCut || !cutShort(err)) {
				panic(zlibError(r, err))
			}
			return NewBuffer(r, data)
		},
		"crc32": func(call goja.FunctionCall) goja.Value {
			return r.ToValue(crc32.Update(uint32(call.Argument(1).ToInteger()), crc32.IEEETable, bytesAt(r, call, 0)))
		},
	}
}

func compress(format string, data []byte, level int) ([]byte, error) {
	var packed bytes.Buffer
	var writer io.WriteCloser
	var err error
	switch format {
	case "gzip":
		var zipper *gzip.Writer
		if zipper, err = gzip.NewWriterLevel(&packed, level); err == nil {
			zipper.OS = 3 // Unix, as Node writes on Linux
		}
		writer = zipper
	case "zlib":
		writer, err = zlib.NewWriterLevel(&packed, level)
	default:
		writer, err = flate.NewWriter(&packed, level)
	}
	if err != nil {
		return nil, err
	}
	_, err = writer.Write(data)
	err = errors.Join(err, writer.Close())
	return packed.Bytes(), err
}

const gzipMagic = "\x1f\x8b"

// decompress returns at most limit bytes, and with an error those that came before it.
func decompress(format string, packed []byte, limit int64) ([]byte, error) {
	source := bytes.NewReader(packed)
	zipped := bytes.HasPrefix(packed, []byte(gzipMagic))
	switch {
	case format == "raw":
		return io.ReadAll(io.LimitReader(flate.NewReader(source), limit))
	case format == "zlib", format == "either" && !zipped:
		reader, err := zlib.NewReader(source)
		if err != nil {
			return nil, err
		}
		return io.ReadAll(io.LimitReader(reader, limit))
	case !zipped && len(packed) >= len(gzipMagic):
		return nil, gzip.ErrHeader
	}
	// Members follow one another, and zeros may pad the end.
	var data bytes.Buffer
	var reader gzip.Reader
	for {
		if err := reader.Reset(source); err != nil {
			return data.Bytes(), err
		}
		reader.Multistream(false)
		_, err := data.ReadFrom(io.LimitReader(&reader, limit-int64(data.Len())))
		if rest := packed[len(packed)-source.Len():]; err != nil || len(rest) == 0 || rest[0] == 0 {
			return data.Bytes(), err
		}
	}
}

func cutShort(err error) bool { return errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) }

func zlibError(r *realm.Realm, err error) *goja.Object {
	code, errno, message := "Z_DATA_ERROR", -3, err.Error()
	switch {
	case cutShort(err):
		code, errno, message = "Z_BUF_ERROR", -5, "unexpected end of file"
	case errors.Is(err, gzip.ErrHeader), errors.Is(err, zlib.ErrHeader):
		message = "incorrect header check"
	case errors.Is(err, gzip.ErrChecksum), errors.Is(err, zlib.ErrChecksum):
		message = "incorrect data check"
	}
	made := codedError(r, "Error", code, "%s", message)
	realm.Must(made.Set("errno", errno))
	return made
}
