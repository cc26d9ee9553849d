/** What a change to a schema does to the files that it describes. */
#ifndef BL_PROJECT_BREAKAGE_H
#define BL_PROJECT_BREAKAGE_H

#include "project/view.h"

/**
 * Warns in `report` of the errors that other files have in `after`, among those that depend on `document`. It says
 * nothing for a document that governs none, and leaves out the files that `after` changes.
 */
void bl_view_report_breakage(bl_project_context *projects, bl_view *after, const bl_document *document,
                             bl_json *report);

#endif
