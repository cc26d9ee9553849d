/** The plays kind, for the table of kinds. */
#ifndef BL_KINDS_PLAYS_KIND_H
#define BL_KINDS_PLAYS_KIND_H

#include "data/documents/kind.h"

extern const bl_kind bl_plays_kind;
extern const bl_merge_rule bl_plays_merge_rules[];

#endif
