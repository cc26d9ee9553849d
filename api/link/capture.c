/* Saving every character's last seconds to disk. The network uploads the files from there. */
#include "link/link.h"

#include "base/maths.h"
#include "hosts/platform.h"
#include "link/disk.h"
#include "json/writer.h"

#include <errno.h>
#include <string.h>

/* A file takes no more recordings once it is this large, so that each fits in a request. */
enum { PART_SIZE = 2 << 20 };

static const bl_character *with_history(const bl_character *character) {
    while (character && bl_session_history(character->session).last < bl_session_history(character->session).first)
        character = character->next;
    return character;
}

/** Writes recordings from `character` on, and returns the first that is left. */
static const bl_character *write_part(bl_buffer *out, const bl_character *character, const char *id, const char *note) {
    const char *game = character->link->options.name;
    bl_buffer_clear(out);
    bl_write_object(out, NULL);
    bl_write_text(out, "schemaVersion", "1.0");
    bl_write_text(out, "id", id);
    bl_write_optional_text(out, "note", note);
    bl_write_array(out, "recordings");
    bl_buffer text = {.allocator = out->allocator};
    do {
        bl_buffer_clear(&text);
        bl_session_write_recording(character->session, BL_ALL_STEPS,
                                   &(bl_recording_notes){note, game, character->options.id}, &text);
        out->failed |= text.failed;
        bl_write_object(out, NULL);
        bl_write_text(out, "instance", character->options.id);
        bl_write_raw(out, "recording", text.bytes, text.size);
        bl_write_object_end(out);
        character = with_history(character->next);
    } while (character && out->size < PART_SIZE && !out->failed);
    bl_buffer_free(&text);
    bl_write_array_end(out);
    bl_write_object_end(out);
    return character;
}

bool bl_link_capture(bl_link *link, const char *note) {
    const bl_character *character = with_history(link->first);
    if (!link->options.cache || !character) {
        bl_link_log(&link->options, character ? "A capture needs the option \"cache\", a folder to write it to."
                                              : "There is nothing to capture: no character has a history.");
        return false;
    }
    const char *project = link->options.project;
    char id[48], name[160];
    uint64_t random = (uint64_t)(bl_clock() * 1e9);
    snprintf(id, sizeof id, "%s-%06x", bl_date_stamp().text, (unsigned)(bl_random(&random) * 0x1000000));
    bl_buffer part = {.allocator = link->options.allocator};
    bool is_saved = true;
    for (int number = 1; character && is_saved; number++) {
        character = write_part(&part, character, id, note);
        snprintf(name, sizeof name, BL_CAPTURES_FOLDER "/%s-%d%s%.64s.json", id, number, project ? "@" : "",
                 project ? project : "");
        is_saved = !part.failed && bl_disk_write(link->options.cache, name, &part);
    }
    if (!is_saved)
        bl_link_log(&link->options, "The capture can't be saved in \"%.400s\": %s.", link->options.cache,
                    strerror(part.failed ? ENOMEM : errno));
    bl_buffer_free(&part);
    if (link->network)
        bl_network_upload_captures(link->network);
    return is_saved;
}
