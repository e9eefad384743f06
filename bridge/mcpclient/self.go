package mcpclient

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A config cannot show that a script starts this gateway again. So each child is told which configs are in use above
// it, and a gateway that finds its own among them stops with a message that its parent knows.
const ancestorsVariable = "CODEMODE_ANCESTORS"

var errStartedByItself = errors.New("a gateway with this same config started this one")

func configID(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	sum := sha256.Sum256([]byte(path))
	return hex.EncodeToString(sum[:8])
}

func startedByItself(configPath string) bool {
	return configPath != "" && slices.Contains(strings.Fields(os.Getenv(ancestorsVariable)), configID(configPath))
}

// ancestorsOfChild gives the variable's value for a child.
func ancestorsOfChild(configPath string) string {
	return strings.TrimSpace(os.Getenv(ancestorsVariable) + " " + configID(configPath))
}

// pointsAt reports whether a URL leads to the address at which we listen.
func pointsAt(target, address string) bool {
	host, port, err := net.SplitHostPort(address)
	parsed, urlErr := url.Parse(target)
	if err != nil || urlErr != nil || parsed.Port() != port {
		return false
	}
	isLocal := func(host string) bool {
		ip := net.ParseIP(host)
		return host == "" || host == "localhost" || ip.IsLoopback() || ip.IsUnspecified()
	}
	return parsed.Hostname() == host || isLocal(parsed.Hostname()) && isLocal(host)
}
