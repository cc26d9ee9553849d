/* Characters, and what editors are told of them. */
#include "link/link.h"

#include "animation/animator/animator.h"
#include "base/prefetch.h"
#include "data/library/library.h"
#include "json/writer.h"

#include <string.h>

/* What one character may write between two polls, of frames and of weapon changes. */
enum { ROOM_BETWEEN_POLLS = 4 << 20 };

/* Room for about two dozen. */
enum { ROOM_FOR_WEAPON_CHANGES = 4000 };

bl_buffer *bl_character_start_message(const bl_character *character, bl_buffer *out, bl_message_type type) {
    bl_queue_start(out, type);
    bl_write_text(out, "instance", character->options.id);
    return out;
}

int64_t bl_character_next_step(const bl_character *character) {
    return character->animator->updates;
}

static void write_weapon(const bl_character *character, bl_buffer *out, const bl_weapon_event *event, bool is_new) {
    static const bl_message_type types[] = {[BL_WEAPON_ATTACHED] = BL_MESSAGE_WEAPON_ATTACHED,
                                            [BL_WEAPON_DETACHED] = BL_MESSAGE_WEAPON_DETACHED,
                                            [BL_WEAPON_FAILED] = BL_MESSAGE_WEAPON_FAILED};
    bl_character_start_message(character, out, types[event->change]);
    bl_write_text(out, "weapon", event->weapon);
    bl_write_text(out, "slot", bl_weapon_slot_name(event->slot));
    bl_write_text(out, "posture", event->posture);
    bl_write_text(out, "attachmentPoint", event->attachment_point);
    bl_write_optional_text(out, "reason", event->reason);
    if (is_new)
        bl_write_integer(out, "step", bl_character_next_step(character));
    bl_queue_end(out);
}

static void remember_weapon(bl_character *character, const bl_weapon_event *event) {
    bl_buffer *changes = &character->weapon_changes;
    size_t before = changes->size;
    write_weapon(character, changes, event, true);
    if (changes->failed)
        bl_buffer_cut(changes, before);
    while (changes->size > ROOM_FOR_WEAPON_CHANGES)
        bl_buffer_consume(changes, strlen(changes->bytes) + 1);
}

static void pass_on_switches(bl_character *character) {
    bl_buffer *outbox = &character->link->outbox;
    outbox->failed |= character->switches.failed;
    bl_buffer_append(outbox, character->switches.bytes, character->switches.size);
    bl_buffer_clear(&character->switches);
}

void bl_link_gather_switches(bl_link *link) {
    for (bl_character *character = atomic_exchange(&link->first_switched, NULL); character;
         character = character->next_switched) {
        pass_on_switches(character);
        character->has_switched = false;
    }
}

static void report_weapon(bl_character *character, const bl_weapon_event *event) {
    bl_link *link = character->link;
    write_weapon(character, &character->switches, event, true);
    if (!character->is_following_events) {
        pass_on_switches(character);
    } else if (!character->has_switched) {
        character->has_switched = true;
        /* The list is read only once the updates are over. */
        character->next_switched = atomic_exchange(&link->first_switched, character);
    }
}

static void hear_weapon(void *context, const bl_weapon_event *event) {
    bl_character *character = context;
    if (character->link->is_connected)
        report_weapon(character, event);
    if (character->link->options.history >= 0)
        remember_weapon(character, event);
    if (character->options.on_weapon)
        character->options.on_weapon(character->options.context, event);
}

void bl_character_introduce(bl_character *character) {
    const bl_character_options *options = &character->options;
    if (!character->link->is_connected)
        return;
    bl_buffer *out = bl_character_start_message(character, &character->link->outbox, BL_MESSAGE_INSTANCE_ADDED);
    bl_write_text(out, "graph", options->graph);
    bl_write_text(out, "path", bl_document_path(bl_session_document(character->session)));
    bl_write_optional_text(out, "label", options->label);
    bl_write_optional_text(out, "model", options->model);
    if (options->tag_count)
        bl_write_texts(out, "tags", options->tags, options->tag_count);
    bl_queue_end(out);
    for (bl_weapon_slot slot = 0; slot < BL_SLOT_COUNT; slot++) {
        const bl_held_weapon *held = &character->equipment.slots[slot];
        if (held->weapon)
            write_weapon(character, out,
                         &(bl_weapon_event){BL_WEAPON_ATTACHED, slot, held->weapon->id, held->posture->id,
                                            held->posture->attachment_point},
                         false);
    }
}

static bl_character_options copy_options(bl_arena *arena, bl_character_options options) {
    const char **tags = bl_arena_take(arena, (size_t)options.tag_count, sizeof *tags);
    for (int i = 0; tags && i < options.tag_count; i++)
        tags[i] = bl_arena_copy_text(arena, options.tags[i]);
    options.tags = tags;
    options.id = bl_arena_copy_text(arena, options.id);
    options.graph = bl_arena_copy_text(arena, options.graph);
    options.label = bl_arena_copy_text(arena, options.label);
    options.model = bl_arena_copy_text(arena, options.model);
    options.set = NULL;
    return options;
}

static void free_character(bl_character *character) {
    bl_arena arena = character->arena;
    bl_session_destroy(character->session);
    bl_buffer_free(&character->weapon_changes);
    bl_buffer_free(&character->switches);
    bl_arena_free(&arena);
}

static bl_character *build(bl_link *link, const bl_character_options *options, const bl_document *document, int set) {
    bl_allocator allocator = link->options.allocator;
    /* Small blocks keep it on one page with its session, and in a crowd each page that an update touches is slow. */
    bl_arena arena = {.allocator = allocator, .next_block_size = 128};
    bl_character *character = bl_arena_take(&arena, 1, sizeof *character);
    if (!character)
        return NULL;
    *character = (bl_character){.link = link,
                                .arena = arena,
                                .weapon_changes.allocator = allocator,
                                .stream = link->last_stream = link->last_stream % INT32_MAX + 1,
                                .equipment = {link->library, hear_weapon, character},
                                .previous = link->last,
                                .frames = {.limit = ROOM_BETWEEN_POLLS, .allocator = allocator},
                                .switches = {.limit = ROOM_BETWEEN_POLLS, .allocator = allocator}};
    character->options = copy_options(&character->arena, *options);
    bl_animator_options settings = {
        .seed = options->seed, .set = set, .allocator = allocator, .logic_only = options->logic_only};
    bool expects_edits = link->network && !link->is_published;
    character->session =
        bl_session_create(document, &(bl_session_options){settings, link->options.history, expects_edits});
    if (character->arena.failed || !character->session ||
        !bl_table_put(&link->characters, character->options.id, character)) {
        free_character(character);
        return NULL;
    }
    character->animator = character->equipment.animator = bl_session_animator(character->session);
    *(link->last ? &link->last->next : &link->first) = character;
    link->last = character;
    bl_character_introduce(character);
    return character;
}

bl_character *bl_character_create(bl_link *link, const bl_character_options *options) {
    if (bl_text_is_blank(options->id) || bl_text_is_blank(options->graph)) {
        bl_link_fail(link, BL_STATUS_INVALID, "A character needs an id and a graph.");
        return NULL;
    }
    if (bl_table_get(&link->characters, options->id)) {
        bl_link_fail(link, BL_STATUS_INVALID, "There is a character \"%.200s\" already.", options->id);
        return NULL;
    }
    const bl_document *found = bl_link_find_graph(link, options->graph);
    if (!found)
        return NULL;
    bl_error error;
    const bl_document *document = bl_library_bake(link->library, found, &error);
    int set = document && options->set ? bl_graph_find_set(bl_document_graph(document), options->set) : 0;
    bl_character *character = NULL;
    if (!document)
        bl_link_fail(link, error.status, "%s", error.message);
    else if (set < 0)
        bl_link_fail(link, BL_STATUS_NOT_FOUND, "The graph \"%.200s\" has no set \"%.200s\".", options->graph,
                     options->set);
    else if ((character = build(link, options, document, set)) == NULL)
        bl_link_fail(link, BL_STATUS_NO_MEMORY, "There is not enough memory for the character \"%.200s\".",
                     options->id);
    return character;
}

void bl_character_destroy(bl_character *character) {
    if (!character)
        return;
    bl_link *link = character->link;
    bl_link_gather_switches(link);
    bl_character_set_watched(character, false);
    if (link->is_connected)
        bl_queue_end(bl_character_start_message(character, &link->outbox, BL_MESSAGE_INSTANCE_REMOVED));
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

/**
 * Games mostly update their characters in the order that they made them, and in a crowd none is in the cache. Each
 * stage follows pointers that the one before has fetched, and that no update changes, since one may run on another
 * thread.
 */
static void fetch_following(const bl_character *character) {
    enum { SESSION_BYTES = 2 * BL_CACHE_LINE, STATE_BYTES = 12 * BL_CACHE_LINE };
    const bl_character *first = character->next, *second = first ? first->next : NULL;
    if (!second || !second->next)
        return;
    bl_fetch_early(second->next, 1);
    bl_fetch_early(second->session, SESSION_BYTES);
    bl_fetch_early(second->animator, offsetof(bl_animator, reaches));
    /* Its inputs are followed by the nodes that play. */
    bl_fetch_early(first->animator->wanted, STATE_BYTES);
}

void bl_character_update(bl_character *character, double seconds) {
    fetch_following(character);
    bl_step_result result = bl_session_update(character->session, seconds);
    if (result != BL_STEP_SKIPPED && character->animator->event_count > 0) {
        character->is_following_events = true;
        bl_equipment_follow_events(&character->equipment);
        character->is_following_events = false;
    }
    if (!character->is_watched || result == BL_STEP_SKIPPED)
        return;
    bl_character_write_frame(character);
    character->controls_changed |= result == BL_STEP_STOPPED || character->has_trigger_due;
    character->has_trigger_due = false;
}
