// Package fsshim holds mounts, and the file operations that they allow.
package fsshim
