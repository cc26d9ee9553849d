/* `backlot recode`: a text file into UTF-8, from the encoding that its owner names. */
#include "cli/commands.h"
#include "cli/local.h"
#include "cli/print.h"
#include "hosts/files/files.h"
#include "intake/decode.h"

#include <errno.h>
#include <string.h>

static int recode(const bl_arguments *arguments, const bl_buffer *bytes, bl_arena *arena) {
    const char *path = arguments->operands[0], *text = bl_buffer_text(bytes);
    size_t size = bytes->size;
    if (!memchr(text, '\0', size) && bl_utf8_is_valid(text, size)) {
        bl_print_line(stdout, "%s is in UTF-8 already.", path);
        return BL_EXIT_DONE;
    }
    const char *fault = bl_decode(arena, &text, &size, bl_argument(arguments, "encoding"));
    if (fault)
        return bl_complain("%s: %s", path, fault);
    size_t mark = bl_json_mark_size(text, size);
    if (!bl_local_write(path, text + mark, size - mark))
        return bl_complain("Can't write %s: %s.", path, strerror(errno));
    bl_print_line(stdout, "%s is now in UTF-8.", path);
    return BL_EXIT_DONE;
}

static int run(const bl_arguments *arguments) {
    bl_arena arena = {0};
    bl_buffer bytes = {0};
    int status = bl_stream_read(bl_file_open(arguments->operands[0]), &bytes)
                     ? recode(arguments, &bytes, &arena)
                     : bl_complain("Can't read %s: %s.", arguments->operands[0], strerror(errno));
    bl_buffer_free(&bytes);
    bl_arena_free(&arena);
    return status;
}

static const bl_option options[] = {
    {"encoding", "NAME", "What it is in now, such as windows-1251 or shift_jis. UTF-16 needs no name."},
};

const bl_command bl_recode_command = {
    .name = "recode",
    .operands = "FILE",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Rewrites a text file in UTF-8.",
    .details = "It needs no server.",
    .options = options,
    .option_count = BL_COUNT(options),
    .run = run,
};
