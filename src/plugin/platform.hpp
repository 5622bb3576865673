#pragma once

// The operating system's loader, without the macros that would harm the rest of the core.

#include <weft/detail/reflect/binary.hpp>

#if WEFT_PLUGINS && defined(_WIN32)
#ifndef WIN32_LEAN_AND_MEAN
#define WIN32_LEAN_AND_MEAN
#endif
#ifndef NOMINMAX
#define NOMINMAX
#endif
#ifndef NOGDI
#define NOGDI
#endif
#include <windows.h>
#elif WEFT_PLUGINS
#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <sys/uio.h>
#include <unistd.h>
#endif
