#include "wire/pointer.h"

#include "base/maths.h"
#include "base/number.h"
#include "base/url.h"
#include "wire/digest.h"
#include "json/writer.h"

void bl_pointer_write_path(bl_buffer *out, const char *channel) {
    bl_buffer_add(out, "pointers/");
    size_t start = out->size;
    bl_percent_encode(out, channel);
    for (size_t i = start; i < out->size; i++)
        if (out->bytes[i] >= 'A' && out->bytes[i] <= 'Z')
            out->bytes[i] += 'a' - 'A';
    bl_buffer_add(out, ".json");
}

void bl_pointer_write(bl_buffer *out, const bl_pointer *pointer) {
    bl_write_object(out, NULL);
    bl_write_integer(out, "version", BL_POINTER_VERSION);
    bl_write_text(out, "project", pointer->project);
    bl_write_text(out, "release", pointer->release);
    bl_write_text(out, "manifest", pointer->manifest);
    bl_write_integer(out, "size", (int64_t)pointer->size);
    bl_write_integer(out, "pollSeconds", (int64_t)pointer->poll_seconds);
    bl_write_object_end(out);
}

bool bl_pointer_read(bl_arena *arena, const char *text, size_t size, bl_pointer *pointer) {
    bl_json json = {.arena = arena};
    bl_json_read(&json, text, size, 0);
    double version = bl_json_number(json.root, "version", 0);
    *pointer =
        (bl_pointer){bl_json_text(json.root, "project"),
                     bl_json_text(json.root, "release"),
                     bl_json_text(json.root, "manifest"),
                     bl_json_number(json.root, "size", -1),
                     bl_clamp(bl_json_number(json.root, "pollSeconds", BL_USUAL_POLL_SECONDS), 1, BL_MOST_POLL_SECONDS),
                     version > BL_POINTER_VERSION};
    return !json.error_count && version == BL_POINTER_VERSION && pointer->project && pointer->release &&
           pointer->manifest && bl_is_digest(pointer->manifest) && pointer->size >= 0 &&
           pointer->size <= BL_LARGEST_INTEGER;
}
