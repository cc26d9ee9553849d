/* What an arsenal means, with defaults and its side file applied. */
#include "kinds/arsenals/arsenal.h"
#include "json/writer.h"

const bl_arsenal_weapon *bl_arsenal_ask(bl_call *call, const char *key) {
    const bl_arsenal *arsenal = bl_document_arsenal(call->document);
    const bl_arsenal_weapon *weapon = bl_arsenal_find(arsenal, key);
    bl_json *json = call->request->json;
    if (!weapon)
        call->failure = bl_arena_print(json->arena, "The arsenal has no weapon \"%.80s\".%s", key,
                                       bl_suggest(json, BL_NAMES(arsenal->weapons, arsenal->weapon_count, key), key));
    return weapon;
}

/** Writes the texts, numbers and flags of a record under the names that files give them. */
static void write_fields(bl_buffer *out, const bl_shape *shape, const void *record) {
    for (const bl_field *field = shape->fields; field < shape->fields + shape->field_count; field++) {
        const void *value = (const char *)record + field->offset;
        if (!field->offset)
            continue;
        if (field->type == BL_TEXT)
            bl_write_optional_text(out, field->name, *(const char *const *)value);
        else if (field->type == BL_NUMBER)
            bl_write_number(out, field->name, *(const double *)value);
        else if (field->type == BL_INTEGER)
            bl_write_integer(out, field->name, *(const int *)value);
        else if (field->type == BL_FLAG)
            bl_write_flag(out, field->name, *(const bool *)value);
    }
}

static void write_weapon(bl_buffer *out, const bl_arsenal_weapon *weapon) {
    bl_write_object(out, NULL);
    bl_write_text(out, "key", weapon->key);
    write_fields(out, &bl_arsenal_weapon_shape, weapon);
    bl_write_object(out, "attack");
    write_fields(out, &bl_rules_shape, &(bl_rules_entry){.rules = weapon->rules});
    bl_write_object_end(out);
    bl_write_optional_text(out, "atlas", weapon->atlas ? weapon->atlas->path : NULL);
    bl_write_optional_text(out, "image", weapon->image_path);
    bl_write_array(out, "sounds");
    for (int i = 0; i < weapon->sounds.count; i++) {
        bl_write_object(out, NULL);
        bl_write_text(out, "cue", weapon->sounds.cues[i].cue);
        bl_write_text(out, "file", weapon->sounds.cues[i].file);
        bl_write_optional_text(out, "path", weapon->sounds.cues[i].path);
        bl_write_object_end(out);
    }
    bl_write_array_end(out);
    bl_write_object_end(out);
}

bl_outcome bl_arsenal_resolve(bl_call *call) {
    const bl_arsenal *arsenal = bl_document_arsenal(call->document);
    bl_buffer *out = call->reply;
    out->limit = call->request->limits.reply;
    bl_write_object(out, NULL);
    bl_write_array(out, "slots");
    for (int i = 0; i < arsenal->slot_count; i++) {
        bl_write_object(out, NULL);
        bl_write_text(out, "name", arsenal->slots[i].name);
        bl_write_integer(out, "ammo", arsenal->slots[i].ammo);
        bl_write_number(out, "reloadSeconds", arsenal->slots[i].reload_seconds);
        bl_write_object_end(out);
    }
    bl_write_array_end(out);
    bl_write_array(out, "weapons");
    for (int i = 0; i < arsenal->weapon_count && !out->failed; i++)
        write_weapon(out, &arsenal->weapons[i]);
    bl_write_array_end(out);
    bl_write_object_end(out);
    return bl_call_end(call, "Split the file.");
}

bl_outcome bl_arsenal_list_upgrades(bl_call *call) {
    const bl_arsenal *arsenal = bl_document_arsenal(call->document);
    bl_buffer *out = call->reply;
    bl_write_object(out, NULL);
    bl_write_array(out, "upgrades");
    for (const bl_upgrade *node = arsenal->upgrades; node < arsenal->upgrades + arsenal->upgrade_count; node++) {
        bl_write_object(out, NULL);
        bl_write_text(out, "weapon", node->weapon->key);
        bl_write_text(out, "after", node->after ? node->after->weapon->key : NULL);
        bl_write_number(out, "cost", node->cost);
        bl_write_integer(out, "depth", node->depth);
        bl_write_object_end(out);
    }
    bl_write_array_end(out);
    bl_write_object_end(out);
    return BL_DONE;
}

static void write_region(bl_buffer *out, const bl_atlas_region *region) {
    bl_write_object(out, NULL);
    bl_write_text(out, "name", region->name);
    bl_write_integer(out, "index", region->index);
    bl_write_integer(out, "page", region->page);
    bl_write_numbers(out, "at", (double[]){region->x, region->y}, 2);
    bl_write_numbers(out, "size", (double[]){region->width, region->height}, 2);
    bl_write_integer(out, "degrees", region->degrees);
    bl_write_numbers(out, "original", (double[]){region->original_width, region->original_height}, 2);
    bl_write_numbers(out, "offset", (double[]){region->offset_x, region->offset_y}, 2);
    bl_write_object_end(out);
}

bl_outcome bl_arsenal_show_atlas(bl_call *call) {
    const bl_arsenal_weapon *weapon = bl_arsenal_ask(call, call->part);
    const bl_atlas *atlas = weapon ? weapon->atlas : NULL;
    if (weapon && !atlas)
        call->failure = bl_arena_print(call->request->json->arena,
                                       "The weapon \"%.80s\" has no atlas that can be used.", weapon->key);
    if (!atlas)
        return BL_NOT_FOUND;
    bl_buffer *out = call->reply;
    bl_write_object(out, NULL);
    bl_write_text(out, "path", atlas->path);
    bl_write_array(out, "pages");
    for (const bl_atlas_page *page = atlas->pages; page < atlas->pages + atlas->page_count; page++) {
        bl_write_object(out, NULL);
        bl_write_text(out, "image", page->image);
        bl_write_optional_text(out, "path", page->path);
        bl_write_numbers(out, "size", (double[]){page->width, page->height}, 2);
        bl_write_object_end(out);
    }
    bl_write_array_end(out);
    bl_write_array(out, "regions");
    for (int i = 0; i < atlas->region_count; i++)
        write_region(out, &atlas->regions[i]);
    bl_write_array_end(out);
    bl_write_object_end(out);
    return BL_DONE;
}
