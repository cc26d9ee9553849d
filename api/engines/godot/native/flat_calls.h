/**
 * The functions of engines/web/flat that the extension calls, which have no header of their own. The Makefile compiles
 * that folder with this file included, so a declaration that no longer fits is an error.
 */
#ifndef BL_ENGINES_GODOT_NATIVE_FLAT_CALLS_H
#define BL_ENGINES_GODOT_NATIVE_FLAT_CALLS_H

#include "engines/web/flat/link.h"

BL_FLAT const char *bl_flat_reply(const bl_flat *flat);
BL_FLAT size_t bl_flat_reply_size(const bl_flat *flat);
BL_FLAT const char *bl_flat_failure_name(const bl_flat *flat);

BL_FLAT int bl_flat_link_poll(bl_flat *flat, bl_handle handle);
BL_FLAT int bl_flat_link_wait(bl_flat *flat, bl_handle handle, bool is_late);
BL_FLAT int bl_flat_link_news(bl_flat *flat, bl_handle handle);
BL_FLAT int bl_flat_link_is_connected(bl_flat *flat, bl_handle handle);
BL_FLAT int bl_flat_link_revision(bl_flat *flat, bl_handle handle);
BL_FLAT int bl_flat_link_prepare_graph(bl_flat *flat, bl_handle handle, const char *graph);
BL_FLAT int bl_flat_link_read_file(bl_flat *flat, bl_handle handle, const char *path);
BL_FLAT int bl_flat_link_capture(bl_flat *flat, bl_handle handle, const char *note);

BL_FLAT int bl_flat_paths(bl_flat *flat, bl_handle project, const char *kind);
BL_FLAT int bl_flat_file_version(bl_flat *flat, bl_handle project, const char *path);
BL_FLAT int bl_flat_document(bl_flat *flat, bl_handle project, const char *kind, const char *name, bool wants_path);
BL_FLAT int bl_flat_ask(bl_flat *flat, bl_handle project, const char *kind, const char *name, const char *route,
                        const char *query, const char *body);

BL_FLAT bl_handle bl_flat_character_create(bl_flat *flat, bl_handle link, const char *settings, uint64_t seed);
BL_FLAT int bl_flat_character_graph(bl_flat *flat, bl_handle handle);
BL_FLAT int bl_flat_character_describe(bl_flat *flat, bl_handle handle);
BL_FLAT int bl_flat_character_use_set(bl_flat *flat, bl_handle handle, const char *set);
BL_FLAT int bl_flat_character_set_detail(bl_flat *flat, bl_handle handle, int every, const char *without);
BL_FLAT int bl_flat_character_foot_rays(bl_flat *flat, bl_handle handle);
BL_FLAT int bl_flat_character_ground(bl_flat *flat, bl_handle handle, int foot, const float *hit, size_t size);
BL_FLAT int bl_flat_characters_update(bl_flat *flat, const bl_handle *handles, size_t size, double seconds);
BL_FLAT int bl_flat_character_in_window(bl_flat *flat, bl_handle handle, const char *name);
BL_FLAT int bl_flat_character_curve(bl_flat *flat, bl_handle handle, const char *name);
BL_FLAT int bl_flat_character_is_paused(bl_flat *flat, bl_handle handle);
BL_FLAT int bl_flat_character_frame(bl_flat *flat, bl_handle handle);
BL_FLAT int bl_flat_character_save(bl_flat *flat, bl_handle handle);
BL_FLAT int bl_flat_character_restore(bl_flat *flat, bl_handle handle, const char *snapshot);
BL_FLAT int bl_flat_character_equip(bl_flat *flat, bl_handle handle, const char *slot_name, const char *weapon,
                                    const char *posture);
BL_FLAT int bl_flat_character_weapons(bl_flat *flat, bl_handle handle);
BL_FLAT int bl_flat_character_place_weapon(bl_flat *flat, bl_handle handle, const char *slot_name,
                                           const bl_matrix *world, size_t size);

#endif
