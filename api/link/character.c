/* Characters, and what editors are told of them. */
#include "link/link.h"

#include "animator/animator.h"
#include "document/kind.h"
#include "json/writer.h"

/* What one watched character may write between two polls. */
enum { ROOM_FOR_FRAMES = 4 << 20 };

static bl_buffer *start_message(const bl_character *character, bl_buffer *out, bl_message_type type) {
    bl_link_start_message(out, type);
    bl_write_text(out, "instance", character->options.id);
    return out;
}

static void report_weapon(const bl_character *character, const bl_weapon_event *event) {
    static const bl_message_type types[] = {[BL_WEAPON_ATTACHED] = BL_MESSAGE_WEAPON_ATTACHED,
                                            [BL_WEAPON_DETACHED] = BL_MESSAGE_WEAPON_DETACHED,
                                            [BL_WEAPON_FAILED] = BL_MESSAGE_WEAPON_FAILED};
    if (!character->link->connection)
        return;
    bl_buffer *out = start_message(character, &character->link->outbox, types[event->change]);
    bl_write_text(out, "weapon", event->weapon);
    bl_write_text(out, "slot", bl_weapon_slot_name(event->slot));
    bl_write_text(out, "posture", event->posture);
    bl_write_text(out, "attachmentPoint", event->attachment_point);
    bl_write_optional_text(out, "reason", event->reason);
    bl_link_end_message(out);
}

static void hear_weapon(void *context, const bl_weapon_event *event) {
    const bl_character *character = context;
    report_weapon(character, event);
    if (character->options.on_weapon)
        character->options.on_weapon(character->options.context, event);
}

void bl_character_introduce(bl_character *character) {
    const bl_character_options *options = &character->options;
    if (!character->link->connection)
        return;
    bl_buffer *out = start_message(character, &character->link->outbox, BL_MESSAGE_INSTANCE_ADDED);
    bl_write_text(out, "graph", options->graph);
    bl_write_optional_text(out, "label", options->label);
    bl_write_optional_text(out, "model", options->model);
    if (options->tag_count)
        bl_write_texts(out, "tags", options->tags, options->tag_count);
    bl_link_end_message(out);
    for (bl_weapon_slot slot = 0; slot < BL_SLOT_COUNT; slot++) {
        const bl_held_weapon *held = &character->equipment.slots[slot];
        if (held->weapon)
            report_weapon(character, &(bl_weapon_event){BL_WEAPON_ATTACHED, slot, held->weapon->id, held->posture->id,
                                                        held->posture->attachment_point});
    }
}

void bl_character_set_watched(bl_character *character, bool is_watched) {
    if (character->is_watched == is_watched)
        return;
    bl_character **place = &character->link->first_watched;
    while (*place && *place != character)
        place = &(*place)->next_watched;
    *place = is_watched ? character : character->next_watched;
    character->next_watched = NULL;
    character->is_watched = is_watched;
    bl_buffer_free(&character->frames);
}

static const char *copy_text(bl_arena *arena, const char *text) {
    return text ? bl_arena_print(arena, "%s", text) : NULL;
}

static bl_character_options copy_options(bl_arena *arena, bl_character_options options) {
    const char **tags = bl_arena_take(arena, (size_t)options.tag_count, sizeof *tags);
    for (int i = 0; tags && i < options.tag_count; i++)
        tags[i] = copy_text(arena, options.tags[i]);
    options.tags = tags;
    options.id = copy_text(arena, options.id);
    options.graph = copy_text(arena, options.graph);
    options.label = copy_text(arena, options.label);
    options.model = copy_text(arena, options.model);
    options.set = NULL;
    return options;
}

static void free_character(bl_character *character) {
    bl_arena arena = character->arena;
    bl_animator_destroy(character->animator);
    bl_arena_free(&arena);
}

static bl_character *build(bl_link *link, const bl_character_options *options, const bl_document *document, int set) {
    bl_allocator allocator = link->options.allocator;
    bl_arena arena = {.allocator = allocator};
    bl_character *character = bl_arena_take(&arena, 1, sizeof *character);
    if (!character)
        return NULL;
    *character = (bl_character){link,
                                arena,
                                .document = document,
                                .equipment = {link->library, hear_weapon, character},
                                .previous = link->last,
                                .frames = {.limit = ROOM_FOR_FRAMES, .allocator = allocator}};
    character->options = copy_options(&character->arena, *options);
    character->animator = bl_animator_create(
        bl_document_graph(document), &(bl_animator_options){.seed = options->seed, .set = set, .allocator = allocator});
    if (character->arena.failed || !character->animator ||
        !bl_table_put(&link->characters, character->options.id, character)) {
        free_character(character);
        return NULL;
    }
    *(link->last ? &link->last->next : &link->first) = character;
    link->last = character;
    bl_character_introduce(character);
    return character;
}

bl_character *bl_character_create(bl_link *link, const bl_character_options *options) {
    if (bl_text_is_blank(options->id) || bl_text_is_blank(options->graph)) {
        bl_link_log(&link->options, "A character needs an id and a graph.");
        return NULL;
    }
    const bl_document *document = bl_library_find(link->library, &bl_graphs_kind, options->graph);
    int set = document && options->set ? bl_graph_find_set(bl_document_graph(document), options->set) : 0;
    bl_character *character = NULL;
    if (bl_table_get(&link->characters, options->id))
        bl_link_log(&link->options, "There is a character \"%.200s\" already.", options->id);
    else if (!document)
        bl_link_log(&link->options, "There is no graph \"%.200s\".", options->graph);
    else if (set < 0)
        bl_link_log(&link->options, "The graph \"%.200s\" has no set \"%.200s\".", options->graph, options->set);
    else if ((character = build(link, options, document, set)) == NULL)
        bl_link_log(&link->options, "There is not enough memory for the character \"%.200s\".", options->id);
    return character;
}

void bl_character_destroy(bl_character *character) {
    if (!character)
        return;
    bl_link *link = character->link;
    if (link->connection)
        bl_link_end_message(start_message(character, &link->outbox, BL_MESSAGE_INSTANCE_REMOVED));
    bl_character_set_watched(character, false);
    bl_table_remove(&link->characters, character->options.id);
    *(character->previous ? &character->previous->next : &link->first) = character->next;
    *(character->next ? &character->next->previous : &link->last) = character->previous;
    free_character(character);
}

bl_animator *bl_character_animator(bl_character *character) {
    return character->animator;
}

bl_equipment *bl_character_equipment(bl_character *character) {
    return &character->equipment;
}

/** A frame that there is no room or memory for is left out. */
static void write_frame(bl_character *character) {
    const bl_frame *frame = bl_animator_frame(character->animator);
    bl_buffer *out = &character->frames;
    size_t before = out->size;
    if (!frame)
        return;
    bl_frame_write(start_message(character, out, BL_MESSAGE_FRAME), frame);
    bl_link_end_message(out);
    if (out->failed)
        bl_buffer_cut(out, before);
}

void bl_character_update(bl_character *character, double seconds) {
    bl_animator_update(character->animator, seconds);
    if (character->is_watched)
        write_frame(character);
}
