/** The recordings kind, for the table of kinds. */
#ifndef BL_KINDS_RECORDINGS_KIND_H
#define BL_KINDS_RECORDINGS_KIND_H

#include "data/documents/kind.h"

extern const bl_kind bl_recordings_kind;

#endif
