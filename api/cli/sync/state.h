/** What a folder remembers of one project, under BL_SYNC_FOLDER. docs/folders.md gives the format. */
#ifndef BL_CLI_SYNC_STATE_H
#define BL_CLI_SYNC_STATE_H

#include "base/table.h"
#include "json/json.h"

/** The last version of a file that the folder and the project had in common. */
typedef struct bl_base {
    const bl_json_value *source;
    const char *path;
    const char *sha256;  /**< "" for none. */
    double revision;     /**< The project had taken it in by then. */
    const char *mark;    /**< When not "": the file has this content for as long as it has this mark. */
    const char *earlier; /**< The starts of the digests that it had before, newest first, a space after each. */
} bl_base;

typedef struct bl_folder_state {
    bl_arena *arena;
    const char *folder, *project;

    const char *epoch; /**< NULL when the folder has not met the project. */
    int64_t seq;
    bl_base *bases;
    int count;
    bool is_damaged; /**< The file could not be understood, and was passed over. */

    const char *text; /**< As it was read. */
    bl_table copies;  /**< The digests of the bases whose content is kept. */
} bl_folder_state;

/** Fills in a state that has its first three members. Returns NULL, or why the folder can't be used. */
const char *bl_state_read(bl_folder_state *state);

/** Stores it if it has changed, and drops the copies that no base needs. False with the cause in errno. */
bool bl_state_write(bl_folder_state *state);

/** Keeps a base's content for later merges. Failing only makes such a merge a conflict. */
void bl_state_keep_copy(bl_folder_state *state, const char *sha256, const char *bytes, size_t size);

/** Where that is, from the folder. */
const char *bl_state_copy_path(const bl_folder_state *state, const char *sha256);

/** Gives a base another content, or none for "". */
void bl_base_advance(bl_arena *arena, bl_base *base, const char *sha256, double revision);

bool bl_base_once_had(const bl_base *base, const char *sha256);

#endif
