/**
 * What the hosts and the command line take from POSIX's C library, and the one of Windows lacks or does not give in
 * UTF-8. The build includes it at the top of each of their files.
 */
#ifndef BL_HOSTS_WINDOWS_LIBC_LIBC_H
#define BL_HOSTS_WINDOWS_LIBC_LIBC_H

#define _WIN32_WINNT 0x0A00
#define WIN32_LEAN_AND_MEAN
#define _FILE_OFFSET_BITS 64
#define _POSIX_THREAD_SAFE_FUNCTIONS 200112L
#define __USE_MINGW_ANSI_STDIO 1

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#undef PATH_MAX
#define PATH_MAX 4096

/** HOME falls back on USERPROFILE, as it does in git. */
char *bl_windows_getenv(const char *name);
#define getenv bl_windows_getenv

/** The C library's own may give a console a character's bytes one at a time, which garbles it. */
int bl_windows_fputs(const char *text, FILE *stream);
#define fputs bl_windows_fputs

const char *bl_windows_strerror(int cause);
#define strerror bl_windows_strerror

/** `out` has room for PATH_MAX bytes, and gets "/" between folders. */
char *bl_windows_realpath(const char *path, char *out);
#define realpath bl_windows_realpath

char *bl_windows_strcasestr(const char *text, const char *wanted);
#define strcasestr bl_windows_strcasestr

#endif
