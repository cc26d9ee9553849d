#include "cli/logins.h"

#include "base/text.h"
#include "cli/command.h"
#include "hosts/address.h"
#include "hosts/files/files.h"
#include "json/writer.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static const char FILE_NAME[] = "logins.json", VERSION[] = "1.0";

/** NULL for a user with no home. */
static const char *folder_of(bl_arena *arena) {
    static const struct {
        const char *variable, *below;
    } places[] = {{"XDG_CONFIG_HOME", ""}, {"APPDATA", ""}, {"HOME", "/.config"}};
    for (int i = 0; i < BL_COUNT(places); i++) {
        const char *top = getenv(places[i].variable);
        if (top && bl_path_is_absolute(top))
            return bl_arena_print(arena, "%s%s/backlot", top, places[i].below);
    }
    return NULL;
}

bool bl_logins_read(bl_json *json) {
    const char *folder = folder_of(json->arena);
    const char *path = folder ? bl_arena_print(json->arena, "%s/%s", folder, FILE_NAME) : NULL;
    if (!path || bl_entry_at(path, true).type == BL_ENTRY_NONE)
        return true;
    bl_buffer bytes = {0};
    bool is_read = bl_stream_read(bl_file_open(path), &bytes);
    const char *cause =
        is_read ? "It is damaged, or a later Backlot wrote it. Remove it, and log in again" : strerror(errno);
    size_t size = bytes.size;
    const char *text = bl_buffer_keep(&bytes, json->arena);
    if (is_read && bl_json_read(json, text, size, 0) &&
        bl_text_equal(bl_json_text(json->root, "schemaVersion"), VERSION))
        return true;
    bl_complain("Can't read %s: %s.", path, cause);
    return false;
}

static bl_login login_of(const bl_json_value *item) {
    return (bl_login){bl_json_text(item, "url"), bl_json_text(item, "token"),
                      bl_json_is(bl_json_member(item, "made"), BL_JSON_TRUE)};
}

bl_login bl_logins_find(const bl_json *json, const char *url) {
    bl_address address = {0};
    if (url && bl_address_read(json->arena, url, NULL, &address))
        return (bl_login){0};
    BL_JSON_EACH (item, bl_json_member(json->root, "logins")) {
        bl_login login = login_of(item);
        if (login.url && login.token && (!url || bl_text_equal(login.url, address.url)))
            return login;
    }
    return (bl_login){0};
}

static void write_login(bl_buffer *out, bl_login login) {
    if (!login.url || !login.token)
        return;
    bl_write_object(out, NULL);
    bl_write_text(out, "url", login.url);
    bl_write_text(out, "token", login.token);
    bl_write_flag(out, "made", login.is_made);
    bl_write_object_end(out);
}

bool bl_logins_keep(const bl_json *json, bl_login login) {
    const char *folder = folder_of(json->arena);
    if (!folder) {
        bl_complain("There is nowhere to keep the token. Set HOME or XDG_CONFIG_HOME.");
        return false;
    }
    bl_buffer out = {0};
    bl_write_object(&out, NULL);
    bl_write_text(&out, "schemaVersion", VERSION);
    bl_write_array(&out, "logins");
    write_login(&out, login);
    BL_JSON_EACH (item, bl_json_member(json->root, "logins"))
        if (!bl_text_equal(login_of(item).url, login.url))
            write_login(&out, login_of(item));
    bl_write_array_end(&out);
    bl_write_object_end(&out);
    bl_new_file file;
    bl_make_new_files_private();
    bool is_kept = !out.failed && bl_make_folders(folder) && bl_new_file_open(&file, folder, FILE_NAME);
    if (is_kept) {
        bl_new_file_write(&file, out.bytes, out.size);
        bl_new_file_flush(&file);
        is_kept = bl_new_file_keep(&file);
    }
    if (!is_kept)
        bl_complain("Can't write %s/%s: %s.", folder, FILE_NAME, strerror(errno));
    bl_buffer_free(&out);
    return is_kept;
}
