/* Saving every character's last seconds in the host's cache. The network uploads them from there. */
#include "link/link.h"

#include "base/maths.h"
#include "json/writer.h"

#include <stdio.h>
#include <time.h>

/* A file takes no more recordings once it is this large, so that each fits in a request. */
enum { PART_SIZE = 2 << 20 };

static const bl_character *with_history(const bl_character *character) {
    while (character && bl_session_history(character->session).last < bl_session_history(character->session).first)
        character = character->next;
    return character;
}

/** Writes recordings from `character` on, and returns the first that is left. */
static const bl_character *write_part(bl_buffer *out, const bl_character *character, const char *id, const char *note) {
    bl_buffer_clear(out);
    bl_write_object(out, NULL);
    bl_write_text(out, "schemaVersion", "1.0");
    bl_write_text(out, "id", id);
    bl_write_optional_text(out, "note", note);
    bl_write_array(out, "recordings");
    bl_buffer text = {.allocator = out->allocator};
    do {
        bl_buffer_clear(&text);
        bl_character_write_recording(character, BL_ALL_STEPS, note, &text);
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

/** Such as 20250131-235959-0a1b2c, in UTC. The date is worked out here because C11's gmtime() shares its result. */
static void write_id(const bl_host *host, char *id, size_t room) {
    static const int month_days[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    int64_t now = (int64_t)bl_clamp((double)time(NULL), 0, 2e11);
    int year = 1970, month = 0, day = (int)(now / 86400), second = (int)(now % 86400);
    for (int length;; day -= length, month = (month + 1) % 12, year += month == 0) {
        length = month_days[month] + (month == 1 && year % 4 == 0 && (year % 100 != 0 || year % 400 == 0));
        if (day < length)
            break;
    }
    uint64_t random = (uint64_t)(bl_clamp(host->clock(host->context), 0, 1e10) * 1e9);
    snprintf(id, room, "%04d%02d%02d-%02d%02d%02d-%06x", year, month + 1, day + 1, second / 3600, second / 60 % 60,
             second % 60, (unsigned)(bl_random(&random) * 0x1000000));
}

bool bl_link_capture(bl_link *link, const char *note) {
    const bl_host *host = &link->host;
    const bl_character *character = with_history(link->first);
    if (!host->write_cache || !character) {
        bl_link_fail(link, BL_STATUS_INVALID,
                     character ? "A capture needs the option \"cache\", a folder to write it to."
                               : "There is nothing to capture: no character has a history.");
        return false;
    }
    const char *project = link->options.project;
    char id[80], name[192];
    write_id(host, id, sizeof id);
    bl_buffer part = {.allocator = link->options.allocator};
    bl_error error = {BL_STATUS_NO_MEMORY, "There is not enough memory."};
    bool is_saved = true;
    for (int number = 1; character && is_saved; number++) {
        character = write_part(&part, character, id, note);
        snprintf(name, sizeof name, BL_CAPTURES_FOLDER "/%s-%d%s%.64s.json", id, number, project ? "@" : "",
                 project ? project : "");
        is_saved = !part.failed && host->write_cache(host->context, name, part.bytes, part.size, &error);
    }
    if (!is_saved)
        bl_link_fail(link, error.status, "The capture can't be saved. %s", error.message);
    bl_buffer_free(&part);
    if (link->network)
        bl_network_upload_captures(link->network);
    return is_saved;
}
