/** Following the values that a schema marks as references. */
#ifndef BL_KINDS_DATA_LINKS_H
#define BL_KINDS_DATA_LINKS_H

#include "data/documents/references.h"
#include "schema/schema.h"

/** Records each, and warns of those that lead nowhere. */
void bl_data_follow_links(bl_reader *reader, const bl_schema *schema, const bl_validation *validation);

#endif
