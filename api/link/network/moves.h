/**
 * Notes, commit by commit, where graphs have gone. A library may be built many commits later, and could not then tell a
 * graph that was renamed and edited from one that was deleted and another that was added.
 */
#ifndef BL_LINK_NETWORK_MOVES_H
#define BL_LINK_NETWORK_MOVES_H

#include "link/network/mirror.h"

/** The graphs that one update of the mirror may take away, and those that it brings. */
typedef struct bl_moves {
    bl_arena arena;
    struct bl_move_end *leaving, *arriving;
} bl_moves;

/** Call it before the mirror takes `files`. */
void bl_moves_start(bl_moves *moves, bl_mirror *mirror, const bl_listed_file *files, int count, bool is_whole);

/** Call it afterwards. Sets `origin` and `moment` of the files concerned. Returns false when out of memory. */
bool bl_moves_end(bl_moves *moves, bl_mirror *mirror, bool is_whole);

#endif
