package entrylog

import (
	"encoding/binary"
	"hash/crc32"
)

// A file is a preamble, records, and zeros to make room for more. Numbers are little-endian.
//
//	preamble: magic[16] flushed[8] created[8] salt[4]
//	record:   key[16] expires[8] size[4] valueSum[4] headSum[4] value[size]
//
// flushed is an offset up to which the records are known to be on disk. Times are Unix nanoseconds.
//
// Each headSum goes on from the one before, and the first from the random salt. So nothing that lies beyond
// a torn record can pass for the next one: neither the records that once followed it, nor a value made to look like one.
const (
	magic        = "codemode log 1\n\x00"
	flushedAt    = len(magic)
	createdAt    = flushedAt + 8
	saltAt       = createdAt + 8
	preambleSize = saltAt + 4

	expiresAt  = len(Key{})
	sizeAt     = expiresAt + 8
	valueSumAt = sizeAt + 4
	headSumAt  = valueSumAt + 4
	headSize   = headSumAt + 4
)

var order = binary.LittleEndian

// A place says where a value is, and what its record's head says of it.
type place struct {
	offset, expires int64
	size, sum       uint32
}

type head [headSize]byte

func newHead(key Key, value place, chain uint32) (h head) {
	copy(h[:], key[:])
	order.PutUint64(h[expiresAt:], uint64(value.expires))
	order.PutUint32(h[sizeAt:], value.size)
	order.PutUint32(h[valueSumAt:], value.sum)
	order.PutUint32(h[headSumAt:], h.sumAfter(chain))
	return h
}

func (h *head) sumAfter(chain uint32) uint32 {
	return crc32.Update(chain, crc32.IEEETable, h[:headSumAt])
}

func (h *head) sum() uint32 { return order.Uint32(h[headSumAt:]) }

func (h *head) key() Key { return Key(h[:expiresAt]) }

// place takes the offset of the head itself.
func (h *head) place(offset int64) place {
	return place{
		offset: offset + int64(headSize), expires: int64(order.Uint64(h[expiresAt:])),
		size: order.Uint32(h[sizeAt:]), sum: order.Uint32(h[valueSumAt:]),
	}
}
