/**
 * All that core/data takes from the layer above it. core/kinds defines both symbols: bl_kind_at(), which the public
 * header declares, and the rules below.
 */
#ifndef BL_DATA_DOCUMENTS_KIND_TABLE_H
#define BL_DATA_DOCUMENTS_KIND_TABLE_H

#include "data/documents/merge_rules.h"

#include <backlot/document.h>

/** One table serves the side files of every kind, since a merge may not have the owner at hand. */
extern const bl_merge_rule bl_side_file_merge_rules[];

#endif
