/** The graphs kind, for the table of kinds. */
#ifndef BL_KINDS_GRAPHS_KIND_H
#define BL_KINDS_GRAPHS_KIND_H

#include "data/documents/kind.h"

extern const bl_kind bl_graphs_kind;
extern const bl_merge_rule bl_graphs_merge_rules[];

#endif
