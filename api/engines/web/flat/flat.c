/* Handles and replies. */
#include "engines/web/flat/flat.h"

#include "data/documents/kind.h"

#include <string.h>

/* A handle is a slot's index, below the number of times that the slot has been filled. */
enum { INDEX_BITS = 20, MOST_SLOTS = 1 << INDEX_BITS, LAST_USE = INT32_MAX >> INDEX_BITS };

/* A reply that grew past this, as for a large model, gives its memory back. A crowd's poses stay under it. */
enum { KEPT_REPLY = 16 << 20 };

typedef struct slot {
    const bl_flat_type *type; /**< NULL while it is free. */
    void *object;
    int uses;
    int next_free;
} slot;

struct bl_flat {
    slot *slots;
    int count, room;
    int first_free; /**< -1 for none. */
    bl_buffer reply;
    int failure;
};

bl_flat *bl_flat_create(void) {
    bl_flat *flat = bl_allocate(NULL, 1, sizeof *flat);
    if (flat)
        flat->first_free = -1;
    return flat;
}

/** Room for a binding's arguments. */
BL_FLAT void *bl_flat_allocate(size_t size) {
    return bl_reallocate(NULL, NULL, size + 1);
}

BL_FLAT void bl_flat_free(void *memory) {
    bl_free(NULL, memory);
}

static bool add_slot(bl_flat *flat) {
    if (flat->count == flat->room) {
        int room = flat->room ? 2 * flat->room : 16;
        slot *slots = room <= MOST_SLOTS ? bl_reallocate(NULL, flat->slots, (size_t)room * sizeof *slots) : NULL;
        if (!slots)
            return false;
        flat->slots = slots;
        flat->room = room;
    }
    flat->slots[flat->count] = (slot){.next_free = -1};
    flat->first_free = flat->count++;
    return true;
}

bl_handle bl_flat_add(bl_flat *flat, const bl_flat_type *type, void *object) {
    if (!object || (flat->first_free < 0 && !add_slot(flat))) {
        if (object)
            type->destroy(object);
        return bl_flat_lack_memory(flat);
    }
    int index = flat->first_free;
    slot *taken = &flat->slots[index];
    flat->first_free = taken->next_free;
    *taken = (slot){type, object, taken->uses + 1};
    return taken->uses << INDEX_BITS | index;
}

static slot *find_slot(const bl_flat *flat, bl_handle handle) {
    int index = handle & (MOST_SLOTS - 1);
    slot *found = handle > 0 && index < flat->count ? &flat->slots[index] : NULL;
    return found && found->type && found->uses == handle >> INDEX_BITS ? found : NULL;
}

void *bl_flat_get(bl_flat *flat, const bl_flat_type *type, bl_handle handle) {
    const slot *found = find_slot(flat, handle);
    if (found && found->type == type)
        return found->object;
    bl_flat_fail(flat, BL_STATUS_INVALID, "This %s has been disposed.", type->noun);
    return NULL;
}

const bl_flat_type *bl_flat_type_of(const bl_flat *flat, bl_handle handle) {
    const slot *found = find_slot(flat, handle);
    return found ? found->type : NULL;
}

const bl_library *bl_flat_library(bl_flat *flat, bl_handle handle) {
    const slot *found = find_slot(flat, handle);
    if (found && found->type->library)
        return found->type->library(found->object);
    bl_flat_fail(flat, BL_STATUS_INVALID, "This project has been disposed.");
    return NULL;
}

void bl_flat_release(bl_flat *flat, bl_handle handle) {
    slot *found = find_slot(flat, handle);
    if (!found)
        return;
    slot released = *found;
    *found = (slot){.uses = released.uses, .next_free = flat->first_free};
    /* A slot that has run out of numbers is retired, so that no handle comes twice. */
    if (released.uses < LAST_USE)
        flat->first_free = handle & (MOST_SLOTS - 1);
    released.type->destroy(released.object);
}

int bl_flat_fail_with(bl_flat *flat, const bl_error *error) {
    bl_buffer_add(bl_flat_start_reply(flat), error->message);
    return flat->failure = -(int)error->status;
}

int bl_flat_fail(bl_flat *flat, bl_status status, const char *format, ...) {
    bl_error error;
    va_list values;
    va_start(values, format);
    bl_error_set_list(&error, status, format, values);
    va_end(values);
    return bl_flat_fail_with(flat, &error);
}

int bl_flat_lack_memory(bl_flat *flat) {
    return bl_flat_fail(flat, BL_STATUS_NO_MEMORY, "There is not enough memory.");
}

int bl_flat_failure(const bl_flat *flat) {
    return flat->failure;
}

/** The name of the last failure's status, such as "not-found". */
BL_FLAT const char *bl_flat_failure_name(const bl_flat *flat) {
    return bl_status_name((bl_status)-flat->failure);
}

bl_buffer *bl_flat_start_reply(bl_flat *flat) {
    if (flat->reply.capacity > KEPT_REPLY)
        bl_buffer_free(&flat->reply);
    bl_buffer_clear(&flat->reply);
    flat->reply.limit = 0;
    return &flat->reply;
}

int bl_flat_end_reply(bl_flat *flat) {
    return flat->reply.failed ? bl_flat_lack_memory(flat) : 0;
}

BL_FLAT const char *bl_flat_reply(const bl_flat *flat) {
    return bl_buffer_text(&flat->reply);
}

BL_FLAT size_t bl_flat_reply_size(const bl_flat *flat) {
    return flat->reply.size;
}

const bl_document *bl_flat_find(bl_flat *flat, const bl_library *library, const char *kind, const char *name) {
    const bl_kind *found = bl_kind_named(kind);
    const bl_document *document = found ? bl_library_find(library, found, name) : NULL;
    if (!document)
        bl_flat_fail(flat, BL_STATUS_NOT_FOUND, "There is no %.200s \"%.200s\".", found ? found->noun : kind, name);
    return document;
}
