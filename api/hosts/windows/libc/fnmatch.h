/** fnmatch() on bytes, with this one flag. */
#ifndef BL_HOSTS_WINDOWS_LIBC_FNMATCH_H
#define BL_HOSTS_WINDOWS_LIBC_FNMATCH_H

#define FNM_CASEFOLD 16

int bl_windows_fnmatch(const char *pattern, const char *name, int flags);
#define fnmatch bl_windows_fnmatch

#endif
