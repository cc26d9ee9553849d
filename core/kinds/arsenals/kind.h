/** The arsenals kind, for the table of kinds. */
#ifndef BL_KINDS_ARSENALS_KIND_H
#define BL_KINDS_ARSENALS_KIND_H

#include "data/documents/kind.h"

extern const bl_kind bl_arsenals_kind;
extern const bl_merge_rule bl_arsenals_merge_rules[];

#endif
