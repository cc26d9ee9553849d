/* libGDX's text atlases, in the layout up to 1.9.12 (xy, size, orig, offset) and the later one (bounds, offsets). */
#include "base/limits.h"
#include "base/number.h"
#include "kinds/arsenals/arsenal.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct parser {
    bl_opening *opening;
    int line;
    bl_atlas_page *pages;
    int page_count;
    bl_atlas_region *regions;
    int region_count;
    enum { BETWEEN_PAGES, IN_PAGE, IN_REGION } place;
} parser;

static char *trim(char *text) {
    while (bl_is_space(*text))
        text++;
    for (char *end = text + strlen(text); end > text && bl_is_space(end[-1]);)
        *--end = 0;
    return text;
}

static void read_numbers(parser *p, const char *key, const char *text, int *const *out, int count) {
    for (int i = 0; i < count; i++) {
        double value = 0;
        text += strspn(text, " \t");
        size_t size = bl_number_scan(text, strlen(text), &value);
        text += size + strspn(text + size, " \t");
        if (!size || value != floor(value) || fabs(value) > INT_MAX || *text++ != (i + 1 < count ? ',' : 0)) {
            bl_opening_fail(p->opening, "On line %d, \"%s\" must be %s.", p->line, key,
                            bl_counted(p->opening->arena, count, "whole number"));
            return;
        }
        *out[i] = (int)value;
    }
}

/** Other keys, such as a nine-patch's `split`, don't change where the picture is. */
static void read_region_entry(parser *p, bl_atlas_region *r, const char *key, const char *value) {
    const struct {
        const char *key;
        int count;
        int *out[4];
    } entries[] = {
        {"xy", 2, {&r->x, &r->y}},
        {"size", 2, {&r->width, &r->height}},
        {"bounds", 4, {&r->x, &r->y, &r->width, &r->height}},
        {"offset", 2, {&r->offset_x, &r->offset_y}},
        {"orig", 2, {&r->original_width, &r->original_height}},
        {"offsets", 4, {&r->offset_x, &r->offset_y, &r->original_width, &r->original_height}},
        {"index", 1, {&r->index}},
        {"rotate", 1, {&r->degrees}},
    };
    if (strcmp(key, "rotate") == 0)
        value = strcmp(value, "true") == 0 ? "90" : strcmp(value, "false") == 0 ? "0" : value;
    for (int i = 0; i < BL_COUNT(entries); i++)
        if (strcmp(key, entries[i].key) == 0)
            read_numbers(p, key, value, entries[i].out, entries[i].count);
}

static void add_page(parser *p, const char *image) {
    bl_opening *opening = p->opening;
    const bl_listing *file = bl_files_beside(opening->files, opening->file->path, image);
    p->pages = bl_arena_grow(opening->arena, p->pages, p->page_count, sizeof *p->pages);
    if (p->pages)
        p->pages[p->page_count++] = (bl_atlas_page){image, file ? file->path : NULL};
    p->place = IN_PAGE;
}

static void add_region(parser *p, const char *name) {
    p->regions = bl_arena_grow(p->opening->arena, p->regions, p->region_count, sizeof *p->regions);
    if (p->regions)
        p->regions[p->region_count++] = (bl_atlas_region){name, -1, p->page_count - 1};
    p->place = IN_REGION;
}

static void read_line(parser *p, char *line) {
    char *colon = strchr(line, ':');
    if (!*line) {
        p->place = BETWEEN_PAGES;
    } else if (!colon) {
        (p->place == BETWEEN_PAGES ? add_page : add_region)(p, line);
    } else {
        *colon = 0;
        const char *key = trim(line), *value = trim(colon + 1);
        if (p->place == IN_REGION && p->regions) {
            read_region_entry(p, &p->regions[p->region_count - 1], key, value);
        } else if (p->place == IN_PAGE && p->pages && strcmp(key, "size") == 0) {
            bl_atlas_page *page = &p->pages[p->page_count - 1];
            read_numbers(p, key, value, (int *const[]){&page->width, &page->height}, 2);
        }
    }
}

/** Names lie in the file's text, so their addresses keep the file's order. A region with no index comes last. */
static int by_name_and_index(const void *left, const void *right) {
    const bl_atlas_region *a = left, *b = right;
    int order = strcmp(a->name, b->name);
    if (order)
        return order;
    if (a->index != b->index)
        return (unsigned)a->index < (unsigned)b->index ? -1 : 1;
    return a->name < b->name ? -1 : 1;
}

static const bl_atlas *finish(parser *p) {
    bl_arena *arena = p->opening->arena;
    bl_atlas *atlas = bl_arena_take(arena, 1, sizeof *atlas);
    bl_atlas_animation *animations = bl_arena_take(arena, (size_t)p->region_count, sizeof *animations);
    if (!atlas || !animations)
        return NULL;
    *atlas = (bl_atlas){bl_arena_print(arena, "%s", p->opening->file->path),
                        p->pages,
                        p->page_count,
                        p->regions,
                        p->region_count,
                        animations};
    qsort(p->regions, (size_t)p->region_count, sizeof *p->regions, by_name_and_index);
    for (bl_atlas_region *region = p->regions; region < p->regions + p->region_count; region++) {
        if (region->width <= 0 || region->height <= 0)
            return bl_opening_fail(p->opening, "The region \"%.80s\" has no size.", region->name);
        if (!region->original_width && !region->original_height) {
            region->original_width = region->width;
            region->original_height = region->height;
        }
        if (region == p->regions || strcmp(region[-1].name, region->name) != 0)
            animations[atlas->animation_count++] = (bl_atlas_animation){region->name, region};
        animations[atlas->animation_count - 1].frame_count++;
    }
    return atlas;
}

static const void *read_atlas(bl_opening *opening) {
    size_t limit = opening->files->limits.document;
    if (opening->file->size > limit)
        return bl_opening_fail(opening, "It is larger than the document limit of %s (max-document).",
                               bl_size_describe(limit).text);
    char *text = (char *)bl_files_read_all(opening->files, opening->file, opening->arena);
    if (!text)
        return bl_opening_fail(opening, "It can't be read.");
    parser p = {opening};
    text += bl_json_mark_size(text, opening->file->size);
    while (*text && !opening->fault && !opening->arena->failed) {
        char *line = text;
        text += strcspn(text, "\n");
        if (*text)
            *text++ = 0;
        p.line++;
        read_line(&p, trim(line));
    }
    if (opening->fault || opening->arena->failed)
        return NULL;
    return p.region_count ? finish(&p) : bl_opening_fail(opening, "It has no regions, so it is no libGDX atlas.");
}

const bl_format bl_atlas_format = {"atlas", read_atlas};

static int by_name(const void *name, const void *animation) {
    return strcmp(name, ((const bl_atlas_animation *)animation)->name);
}

const bl_atlas_animation *bl_atlas_find(const bl_atlas *atlas, const char *name) {
    return bsearch(name, atlas->animations, (size_t)atlas->animation_count, sizeof *atlas->animations, by_name);
}
