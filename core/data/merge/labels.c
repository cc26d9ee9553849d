/* Labels that name a value for people, such as "posture ready: rotationZ". */
#include "data/merge/compare.h"
#include "json/writer.h"

#include <string.h>

enum { LONGEST_BRIEF = 60 };

const char *bl_value_brief(bl_arena *arena, bl_value value) {
    const char *at = value.json->text + value.node->start, *end = value.json->text + value.node->end;
    bool is_text = bl_json_is(value.node, BL_JSON_STRING);
    bl_buffer out = {.allocator = arena->allocator};
    for (int length = 0; at < end && (length < LONGEST_BRIEF || (*at & 0xc0) == 0x80); at++, length++) {
        if (is_text || !bl_is_space(*at))
            bl_buffer_append(&out, at, 1);
        else if (bl_is_space(at[-1]))
            length--;
        else
            bl_buffer_add_byte(&out, ' ');
    }
    bl_buffer_add(&out, at < end ? "\xe2\x80\xa6" : "");
    return bl_buffer_keep(&out, arena);
}

static void add_word(bl_arena *arena, bl_buffer *out, bl_value value) {
    if (bl_json_is(value.node, BL_JSON_STRING) && strlen(value.node->text) <= LONGEST_BRIEF)
        bl_buffer_add(out, value.node->text);
    else
        bl_buffer_add(out, bl_value_brief(arena, value));
}

/** Adds those of `fields` that the item has, with spaces between. */
static void add_fields(bl_arena *arena, bl_buffer *out, bl_value item, const char *fields) {
    for (size_t start = out->size; *fields;) {
        size_t size = strcspn(fields, " ");
        bl_value field = {item.json, bl_json_given(item.node, bl_arena_print(arena, "%.*s", (int)size, fields))};
        if (field.node) {
            bl_buffer_add(out, out->size > start ? " " : "");
            add_word(arena, out, field);
        }
        fields += size + (fields[size] == ' ');
    }
}

static const char *name_of(const bl_comparison *comparison, const bl_merge_rule *rule, bl_value item) {
    bl_arena *arena = comparison->arena;
    if (item.node->key)
        return item.node->key;
    bl_buffer out = {.allocator = arena->allocator};
    if (rule->named_by)
        add_fields(arena, &out, item, rule->named_by);
    for (int i = 0; i < BL_MOST_IDENTITIES && rule->identities[i] && !out.size; i++)
        add_fields(arena, &out, item, rule->identities[i]);
    if (!out.size)
        bl_buffer_print(&out, "%u", (unsigned)item.node->index);
    return bl_buffer_keep(&out, arena);
}

typedef struct label {
    const char *subject; /**< The named items that lead to the value. */
    const char *noun;    /**< Of the last of them. */
    const char *field;   /**< The way from there. */
} label;

static label label_of(const bl_comparison *comparison, bl_value value, bool is_last) {
    const bl_json_value *parent = value.node->parent;
    if (!parent)
        return (label){"", NULL, ""};
    bl_arena *arena = comparison->arena;
    label above = label_of(comparison, (bl_value){value.json, parent}, false);
    const bl_merge_rule *rule = bl_rule_of(comparison, parent);
    const char *name = name_of(comparison, rule, value);
    if (rule->noun && rule->noun == above.noun)
        return (label){bl_arena_print(arena, "%s/%s", above.subject, name), rule->noun, ""};
    if (rule->noun)
        return (label){bl_arena_print(arena, "%s%s%s %s", above.subject, above.noun ? ", " : "", rule->noun, name),
                       rule->noun, ""};
    if (!value.node->key)
        above.field = bl_arena_print(arena, "%s[%s]", above.field, name);
    else if (is_last || !bl_rule_of(comparison, value.node)->is_silent)
        above.field = bl_arena_print(arena, "%s%s%s", above.field, *above.field ? "." : "", name);
    return above;
}

const char *bl_label_of(const bl_comparison *comparison, bl_value value) {
    label found = label_of(comparison, value, true);
    return bl_arena_print(comparison->arena, "%s%s%s", found.subject, *found.subject && *found.field ? ": " : "",
                          found.field);
}

const char *bl_item_names(const bl_comparison *comparison, bl_value list) {
    bl_buffer out = {.allocator = comparison->arena->allocator};
    const bl_merge_rule *rule = bl_rule_of(comparison, list.node);
    bl_write_array(&out, NULL);
    BL_JSON_EACH (item, list.node)
        bl_write_text(&out, NULL,
                      bl_json_is(item, BL_JSON_STRING) ? item->text
                                                       : name_of(comparison, rule, (bl_value){list.json, item}));
    bl_write_array_end(&out);
    return bl_buffer_keep(&out, comparison->arena);
}
