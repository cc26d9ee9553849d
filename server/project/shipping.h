/** Which files of one state of a project a release may hold, by the `ship` patterns of its backlot.json. */
#ifndef BL_PROJECT_SHIPPING_H
#define BL_PROJECT_SHIPPING_H

#include "kinds/settings/kind.h"
#include "project/view.h"

/** It must stay where it is, and lasts as long as the read that its `db` is in. */
typedef struct bl_shipping {
    bl_view view;
    bl_files files;
    const bl_settings *settings;
} bl_shipping;

/** Returns false when backlot.json has errors, so that what it lets out is not known. End it either way. */
bool bl_shipping_start(bl_shipping *shipping, bl_project_context *projects, bl_db *db, bl_project_state at,
                       bl_arena *arena);
void bl_shipping_end(bl_shipping *shipping);

/** False when there are no patterns, and every file ships. */
bool bl_shipping_narrows(const bl_shipping *shipping);

/** A side file goes with its document or model, and a conversion with its source, whatever matches them. */
bool bl_shipping_takes(bl_shipping *shipping, const char *path);

#endif
