/** The weapons kind, for the table of kinds. */
#ifndef BL_KINDS_WEAPONS_KIND_H
#define BL_KINDS_WEAPONS_KIND_H

#include "data/documents/kind.h"

extern const bl_kind bl_weapons_kind;
extern const bl_merge_rule bl_weapons_merge_rules[];

#endif
