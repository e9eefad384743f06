// Package sandbox is what each system offers to confine a worker: from inside,
// by giving up rights, and from the host, by limits on the process.
package sandbox

import "os"

// Enter confines the calling process for good, on all of its threads. It keeps
// its standard streams. A means that the kernel lacks is skipped.
func Enter() error {
	os.Clearenv()
	return confine()
}
