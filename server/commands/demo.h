/** The project that `serve --demo` adds. */
#ifndef BL_COMMANDS_DEMO_H
#define BL_COMMANDS_DEMO_H

#include "commits/commit.h"

/** Adds the project "demo" unless it has files already. */
bool bl_demo_add(bl_committer *committer, bl_store_fault *fault);

#endif
