#include "project/changes.h"

#include "json/writer.h"

void bl_change_write(bl_buffer *out, const bl_stored_file *file) {
    bl_write_object(out, NULL);
    bl_write_text(out, "path", file->path);
    bl_write_text(out, "kind", file->kind);
    bl_write_text(out, "op", file->content.blob ? "put" : "delete");
    bl_write_text(out, "sha256", file->content.blob ? file->content.digest.hex : NULL);
    if (file->content.blob)
        bl_write_integer(out, "size", (int64_t)file->content.size);
    if (file->is_invalid)
        bl_write_flag(out, "draft", true);
    bl_write_object_end(out);
}
