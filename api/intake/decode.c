#include "intake/decode.h"

#include "data/sheets/csv.h"
#include "hosts/unicode.h"
#include "json/diagnostics.h"
#include "json/encoding.h"

/* What spreadsheets and Notepad save, by the language of the system. */
static const bl_code_page code_pages[] = {
    {"utf-8", "UTF-8", 65001},        {"utf-16le", "UTF-16LE", 1200},   {"utf-16be", "UTF-16BE", 1201},
    {"windows-1250", "CP1250", 1250}, {"windows-1251", "CP1251", 1251}, {"windows-1252", "CP1252", 1252},
    {"windows-1253", "CP1253", 1253}, {"windows-1254", "CP1254", 1254}, {"windows-1255", "CP1255", 1255},
    {"windows-1256", "CP1256", 1256}, {"windows-1257", "CP1257", 1257}, {"windows-1258", "CP1258", 1258},
    {"windows-874", "CP874", 874},    {"shift_jis", "CP932", 932},      {"gbk", "CP936", 936},
    {"euc-kr", "CP949", 949},         {"big5", "CP950", 950},           {"macintosh", "MACINTOSH", 10000},
    {"ibm850", "CP850", 850},         {"ibm866", "CP866", 866},
};

static const char *name_choices(bl_arena *arena, const char *encoding) {
    bl_buffer names = {.allocator = arena->allocator};
    for (int i = 0; i < BL_COUNT(code_pages); i++)
        bl_buffer_print(&names, "%s%s", i ? ", " : "", code_pages[i].name);
    return bl_arena_print(arena, "There is no encoding \"%.40s\". It is one of %s.", encoding,
                          bl_buffer_keep(&names, arena));
}

const char *bl_decode(bl_arena *arena, const char **bytes, size_t *size, const char *encoding) {
    const char *shown = bl_utf16_name(*bytes, *size), *name = shown ? shown : encoding;
    if (!name)
        return bl_utf8_is_valid(*bytes, *size)
                   ? NULL
                   : "This is not UTF-8, and its bytes don't say what it is. Save it as UTF-8, or give \"encoding\": "
                     "windows-1252 for Western Europe, windows-1251 for Cyrillic, shift_jis for Japanese, and so on.";
    int index = bl_names_find(BL_NAMES(code_pages, BL_COUNT(code_pages), name), bl_text_folded(arena, name));
    if (index < 0)
        return name_choices(arena, name);
    return bl_unicode_decode(arena, bytes, size, &code_pages[index])
               ? NULL
               : bl_arena_print(arena, "This is not text in %s. Save it as UTF-8, or name its encoding.", name);
}

bool bl_decode_sheet(bl_json *report, const char *encoding) {
    const char *fault = !report->size || bl_csv_is_workbook(report->text, report->size)
                            ? NULL
                            : bl_decode(report->arena, &report->text, &report->size, encoding);
    if (fault)
        bl_report(report, BL_ERROR, "encoding", NULL, "%s", fault);
    return !fault;
}
