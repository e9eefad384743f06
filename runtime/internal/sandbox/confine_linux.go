package sandbox

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"strconv"
	"unsafe"

	seccomp "github.com/elastic/go-seccomp-bpf"
	"github.com/elastic/go-seccomp-bpf/arch"
	"golang.org/x/sys/unix"
)

func confine() error {
	closeInherited()
	// Both means want no_new_privs on the thread that asks, and pass it on to the others.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if err := errors.Join(seccomp.SetNoNewPrivs(), unix.Setrlimit(unix.RLIMIT_CORE, &unix.Rlimit{})); err != nil {
		return err
	}
	if err := landlock(); err != nil {
		return fmt.Errorf("entering Landlock: %w", err)
	}
	if err := filterSyscalls(); err != nil {
		return fmt.Errorf("entering seccomp: %w", err)
	}
	return nil
}

// closeInherited closes what the host's own parent left open for it. Go opens everything close-on-exec.
func closeInherited() {
	last := 1023
	if entries, err := os.ReadDir("/proc/self/fd"); err == nil {
		last = 0
		for _, entry := range entries {
			fd, _ := strconv.Atoi(entry.Name())
			last = max(last, fd)
		}
	}
	for fd := 3; fd <= last; fd++ {
		if flags, err := unix.FcntlInt(uintptr(fd), unix.F_GETFD, 0); err == nil && flags&unix.FD_CLOEXEC == 0 {
			_ = unix.Close(fd)
		}
	}
}

// landlockAllThreads is the first version of Landlock that can restrict every thread in one call.
const landlockAllThreads = 8

// landlock denies all files, TCP ports and signals to other processes.
func landlock() error {
	version, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, 0, 0, unix.LANDLOCK_CREATE_RULESET_VERSION)
	if errno != 0 || version < landlockAllThreads {
		return nil
	}
	denied := unix.LandlockRulesetAttr{
		Handled_access_fs:  unix.LANDLOCK_ACCESS_FS_IOCTL_DEV<<1 - 1,
		Handled_access_net: unix.LANDLOCK_ACCESS_NET_BIND_TCP | unix.LANDLOCK_ACCESS_NET_CONNECT_TCP,
		Scoped:             unix.LANDLOCK_SCOPE_ABSTRACT_UNIX_SOCKET | unix.LANDLOCK_SCOPE_SIGNAL,
	}
	ruleset, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, uintptr(unsafe.Pointer(&denied)), unsafe.Sizeof(denied), 0)
	if errno != 0 {
		return errno
	}
	defer unix.Close(int(ruleset))
	if _, _, errno := unix.Syscall(unix.SYS_LANDLOCK_RESTRICT_SELF, ruleset, unix.LANDLOCK_RESTRICT_SELF_TSYNC, 0); errno != 0 {
		return errno
	}
	return nil
}

// computing lists what Go's runtime, and a C library under it, need in order to
// compute and to use open pipes. Not every architecture has every name.
var computing = []string{
	"read", "write", "writev", "close", "ppoll",
	"futex", "futex_time64", "sched_yield", "sched_getaffinity", "nanosleep", "clock_nanosleep", "restart_syscall",
	"epoll_create1", "epoll_ctl", "epoll_wait", "epoll_pwait", "eventfd2",
	"mmap", "mmap2", "munmap", "mremap", "mprotect", "madvise", "mincore", "brk",
	"rt_sigaction", "rt_sigprocmask", "rt_sigreturn", "sigreturn", "sigaltstack",
	"clock_gettime", "clock_gettime64", "gettimeofday", "getrandom", "getpid", "gettid",
	"set_robust_list", "rseq", "arch_prctl", "set_thread_area", "exit", "exit_group",
}

// filterSyscalls makes every other system call fail.
func filterSyscalls() error {
	known, err := arch.GetInfo("")
	if err != nil || !seccomp.Supported() {
		return nil
	}
	var allowed []string
	for _, name := range computing {
		if _, ok := known.SyscallNames[name]; ok {
			allowed = append(allowed, name)
		}
	}
	when := func(name string, operation seccomp.Operation, firstArgument uint64) seccomp.SyscallGroup {
		return seccomp.SyscallGroup{Action: seccomp.ActionAllow, NamesWithCondtions: []seccomp.NameWithConditions{
			{Name: name, Conditions: seccomp.ArgumentConditions{{Operation: operation, Value: firstArgument}}},
		}}
	}
	return seccomp.LoadFilter(seccomp.Filter{
		Flag: seccomp.FilterFlagTSync,
		Policy: seccomp.Policy{
			DefaultAction: seccomp.ActionErrno,
			Syscalls: []seccomp.SyscallGroup{
				{Action: seccomp.ActionAllow, Names: allowed},
				// A filter cannot see clone3's flags. This answer makes the C library use clone.
				{Action: seccomp.ActionErrno | seccomp.Action(unix.ENOSYS), Names: []string{"clone3"}},
				when("clone", seccomp.BitsSet, unix.CLONE_THREAD),
				when("tgkill", seccomp.Equal, uint64(os.Getpid())),
			},
		},
	})
}
