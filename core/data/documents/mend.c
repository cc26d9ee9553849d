#include "data/documents/mend.h"

#include "data/documents/document.h"
#include "json/writer.h"

#include <string.h>

/** A fault inside a member that doesn't count has no pointer of its own, and goes or stays with that member. */
static bool is_out_of_reach(const bl_json_value *node) {
    for (node = node ? node->parent : NULL; node; node = node->parent)
        if (node->repeated)
            return true;
    return false;
}

bl_outcome bl_document_mend(bl_call *call) {
    const bl_json *json = &call->document->json;
    bl_json upgraded = {call->request->json->arena, .syntax = json->syntax};
    if (call->document->is_legacy) {
        bl_json_read(&upgraded, call->document->current_text, call->document->current_size,
                     call->request->limits.nesting);
        json = &upgraded;
    }
    bl_write_array(call->reply, NULL);
    for (const bl_mend *mend = json->mends; mend && mend < json->mends + json->mend_count; mend++)
        if (!is_out_of_reach(mend->node))
            bl_write_raw(call->reply, NULL, mend->operations, strlen(mend->operations));
    bl_write_array_end(call->reply);
    return BL_DONE;
}
