/** A game's own JSON files: its enemies, loot and waves. See docs/data.md. */
#ifndef BACKLOT_DATA_H
#define BACKLOT_DATA_H

#include <backlot/document.h>

BL_BEGIN_API

/** The top value of a valid document of the kind "data", else NULL. Read it with <backlot/json.h>. */
BL_API const bl_json_value *bl_document_data(const bl_document *document);

BL_END_API

#endif
