"""Run as a script: memkit's command, or an import of every module, without what Windows lacks.

Libraries keep all of it, since they choose their way by `sys.platform`. Windows' paths and file
locking are not imitated.
"""

import builtins
import importlib
import os
import pkgutil
import signal
import sys

MODULES = {"fcntl", "pwd", "grp", "resource", "termios", "tty", "pty", "syslog"}
OF_OS = """chown fchown lchown fchmod fork getuid geteuid getgid getpgid killpg setsid nice uname
    sysconf pread pwrite mkfifo statvfs fdatasync getloadavg sched_getaffinity WNOHANG
    O_NOFOLLOW O_NONBLOCK O_DIRECTORY O_CLOEXEC O_SYNC O_NOCTTY"""
OF_SIGNAL = """SIGALRM SIGKILL SIGHUP SIGPIPE SIGQUIT SIGUSR1 SIGCHLD ITIMER_REAL alarm setitimer
    pthread_sigmask"""
real_import = builtins.__import__


def memkit_is_asking():
    return sys._getframe(2).f_globals.get("__name__", "").startswith("memkit")


def hide(module, names):
    class Reduced(type(module)):
        def __getattribute__(self, name):
            if name in names and memkit_is_asking():
                raise AttributeError(f"Windows has no {module.__name__}.{name}")
            return super().__getattribute__(name)

    module.__class__ = Reduced


def reduced_import(name, *rest, **named):
    if name in MODULES and memkit_is_asking():
        raise ModuleNotFoundError(f"Windows has no {name}")
    return real_import(name, *rest, **named)


hide(os, set(OF_OS.split()))
hide(signal, set(OF_SIGNAL.split()))
builtins.__import__ = reduced_import

if sys.argv[1:]:
    importlib.import_module("memkit.__main__").main()
else:
    for found in pkgutil.walk_packages(importlib.import_module("memkit").__path__, "memkit."):
        importlib.import_module(found.name)
        print(found.name)
