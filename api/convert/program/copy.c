#include "convert/program/copy.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

const char *const bl_curve_list_names[BL_CURVE_LIST_COUNT] = {"KeyTime", "KeyValueFloat", "KeyAttrFlags",
                                                              "KeyAttrDataFloat", "KeyAttrRefCount"};

bool bl_copy_spells(const bl_fbx_copy *c, bl_fbx_span word, const char *name) {
    return word.end - word.start == strlen(name) && memcmp(c->bytes + word.start, name, strlen(name)) == 0;
}

bl_curve_list bl_copy_list_named(const bl_fbx_copy *c, bl_fbx_span name) {
    int list = 0;
    while (list < BL_CURVE_LIST_COUNT && !bl_copy_spells(c, name, bl_curve_list_names[list]))
        list++;
    return (bl_curve_list)list;
}

void bl_copy_keep(const bl_fbx_copy *c, bl_fbx_span part) {
    bl_buffer_append(c->out, c->bytes + part.start, part.end - part.start);
}

void bl_copy_add_word(bl_fbx_copy *c, const char *word, size_t size) {
    size_t most = sizeof *c->head.words - 1;
    if (c->head.count < BL_COUNT(c->head.words))
        snprintf(c->head.words[c->head.count++], most + 1, "%.*s", (int)(size < most ? size : most), word);
}

void bl_copy_finish_head(bl_fbx_copy *c) {
    if (c->head.count && !c->adds_constants)
        bl_fbx_add_record(c->objects, &c->head);
    c->head.count = 0;
    c->head.place = 0;
}

void bl_copy_start_curve(bl_fbx_copy *c) {
    for (int list = 0; list < BL_CURVE_LIST_COUNT; list++) {
        bl_buffer_clear(&c->curve.lists[list]);
        c->curve.lists[list].limit = c->out->limit;
    }
}

bool bl_copy_fill_curve(bl_fbx_copy *c) {
    for (int list = 0; list < BL_CURVE_LIST_COUNT; list++)
        c->out->failed |= c->curve.lists[list].failed;
    if (!c->out->failed)
        bl_fbx_add_curve(c->objects, &c->curve);
    bool is_filled = !c->out->failed && bl_fbx_curve_fill(&c->curve);
    c->out->failed |= c->curve.lists[BL_CURVE_TIMES].failed || c->curve.lists[BL_CURVE_VALUES].failed;
    c->has_filled |= is_filled;
    return is_filled;
}

float bl_float_near(double number) {
    return (float)fmax(fmin(number, FLT_MAX), -FLT_MAX);
}

uint32_t bl_float_bits(double number) {
    uint32_t bits;
    memcpy(&bits, &(float){bl_float_near(number)}, sizeof bits);
    return bits;
}

static bool copy_file(bl_fbx_copy *c) {
    bool is_whole = true;
    if (bl_fbx_is_binary(c))
        is_whole = bl_fbx_copy_binary(c);
    else
        bl_fbx_copy_ascii(c);
    for (int list = 0; list < BL_CURVE_LIST_COUNT; list++)
        bl_buffer_free(&c->curve.lists[list]);
    return is_whole;
}

bool bl_fbx_rewrite(const char *bytes, size_t size, bl_buffer *out, bl_fbx_objects *objects) {
    bl_fbx_copy c = {bytes, size, out, 7400, .objects = objects};
    if (!copy_file(&c) || out->failed)
        return false;
    bl_fbx_find_repairs(objects);
    /* With another first letter, it is a property that means nothing. */
    for (int i = 0; i < objects->hidden_count; i++)
        out->bytes[objects->hidden[i]] = '_';
    if (!objects->constant_count)
        return c.has_filled || objects->hidden_count;
    /* Only the connections, at the end of the file, tell which curves it lacks. */
    bl_buffer first = *out;
    *out = (bl_buffer){.limit = first.limit};
    c = (bl_fbx_copy){first.bytes, first.size, out, .objects = objects, .adds_constants = true};
    bool is_whole = copy_file(&c);
    bl_buffer_free(&first);
    return is_whole;
}
