#include "cli/debug/model.h"

static void keep(bl_debug_model *model, char **kept, const char *text) {
    bl_free(NULL, *kept);
    *kept = text ? bl_duplicate(NULL, text) : NULL;
    model->failed |= text && !*kept;
}

static void *take(bl_debug_model *model, size_t size) {
    void *memory = bl_allocate(NULL, 1, size);
    model->failed |= !memory;
    return memory;
}

static void forget_frame(bl_debug_model *model) {
    bl_arena_free(&model->frame_arena);
    model->frame = (bl_message){0};
    model->has_frame = false;
}

static void forget_weapon(bl_debug_weapon **link) {
    bl_debug_weapon *weapon = *link;
    *link = weapon->next;
    bl_free(NULL, weapon->slot);
    bl_free(NULL, weapon->name);
    bl_free(NULL, weapon->posture);
    bl_free(NULL, weapon->attachment_point);
    bl_free(NULL, weapon);
}

static void forget_instance(bl_debug_model *model, bl_debug_instance *instance) {
    bl_debug_game *game = instance->game;
    if (model->watched == instance) {
        model->watched = NULL;
        forget_frame(model);
    }
    *(instance->previous ? &instance->previous->next : &game->first) = instance->next;
    *(instance->next ? &instance->next->previous : &game->last) = instance->previous;
    if (instance->name)
        bl_table_remove(&game->instances_by_name, instance->name);
    while (instance->weapons)
        forget_weapon(&instance->weapons);
    bl_free(NULL, instance->name);
    bl_free(NULL, instance->graph);
    bl_free(NULL, instance->label);
    bl_free(NULL, instance->path);
    bl_free(NULL, instance->controls);
    bl_free(NULL, instance);
}

static bl_debug_game **link_to_game(bl_debug_model *model, const char *id) {
    bl_debug_game **link = &model->games;
    while (*link && !bl_text_equal((*link)->id, id))
        link = &(*link)->next;
    return link;
}

static void forget_game(bl_debug_model *model, bl_debug_game **link) {
    bl_debug_game *game = *link;
    *link = game->next;
    while (game->first)
        forget_instance(model, game->first);
    bl_table_free(&game->instances_by_name);
    bl_free(NULL, game->id);
    bl_free(NULL, game->name);
    bl_free(NULL, game->reason);
    bl_free(NULL, game);
}

void bl_debug_disconnect(bl_debug_model *model) {
    while (model->games)
        forget_game(model, &model->games);
    model->is_connected = false;
}

void bl_debug_model_free(bl_debug_model *model) {
    bl_debug_disconnect(model);
    bl_free(NULL, model->favourite_id);
    bl_free(NULL, model->id);
    bl_free(NULL, model->favourite_game);
    bl_free(NULL, model->favourite_instance);
}

bl_debug_game *bl_debug_find_game(const bl_debug_model *model, const char *id) {
    bl_debug_game *game = model->games;
    while (game && !bl_text_equal(game->id, id))
        game = game->next;
    return game;
}

bl_debug_instance *bl_debug_find_instance(const bl_debug_model *model, const bl_message *message) {
    const bl_debug_game *game = bl_debug_find_game(model, message->game);
    return game && message->instance ? bl_table_get(&game->instances_by_name, message->instance) : NULL;
}

static void add_game(bl_debug_model *model, const bl_message *message) {
    bl_debug_game **link = link_to_game(model, message->game);
    if (!*link && (*link = take(model, sizeof **link)) != NULL) {
        (*link)->applied = -1;
        (*link)->features = bl_features_of(message);
        (*link)->is_own_preview = model->id && bl_text_equal(bl_json_text(message->source, "previewOf"), model->id);
        keep(model, &(*link)->id, message->game);
        keep(model, &(*link)->name, message->name ? message->name : message->game);
    }
}

static void remove_game(bl_debug_model *model, const char *id) {
    bl_debug_game **link = link_to_game(model, id);
    if (!*link)
        return;
    bool was_singled_out =
        bl_text_equal(id, model->favourite_id) && model->asked_game && !bl_text_equal(model->asked_game, (*link)->name);
    forget_game(model, link);
    for (bl_debug_game *game = model->games; game && was_singled_out; game = game->next)
        game->is_namesake = true;
}

static void add_instance(bl_debug_model *model, bl_debug_game *game, const bl_message *message) {
    bl_debug_instance *instance = bl_table_get(&game->instances_by_name, message->instance);
    if (!instance) {
        if ((instance = take(model, sizeof *instance)) == NULL)
            return;
        *instance = (bl_debug_instance){game, .previous = game->last};
        *(game->last ? &game->last->next : &game->first) = instance;
        game->last = instance;
        keep(model, &instance->name, message->instance);
        model->failed |= !instance->name || !bl_table_put(&game->instances_by_name, instance->name, instance);
    }
    keep(model, &instance->graph, message->graph);
    keep(model, &instance->label, message->label);
    keep(model, &instance->path, message->path);
}

static void change_weapon(bl_debug_model *model, bl_debug_instance *instance, const bl_message *message) {
    bl_debug_weapon **link = &instance->weapons;
    while (*link && !bl_text_equal((*link)->slot, message->slot))
        link = &(*link)->next;
    if (*link)
        forget_weapon(link);
    bl_debug_weapon *weapon = message->type == BL_MESSAGE_WEAPON_ATTACHED ? take(model, sizeof *weapon) : NULL;
    if (!weapon)
        return;
    weapon->next = *link;
    *link = weapon;
    keep(model, &weapon->slot, message->slot);
    keep(model, &weapon->name, message->weapon);
    keep(model, &weapon->posture, message->posture);
    keep(model, &weapon->attachment_point, message->attachment_point);
}

static void write_control(const bl_json_value *control, bl_buffer *out) {
    const char *action = bl_json_text(control, "action"), *name = bl_json_text(control, "name");
    const bl_json_value *value = bl_json_member(control, "value");
    bl_buffer_print(out, "%s %s", action ? action : "", name ? name : "");
    if (bl_json_is(value, BL_JSON_NUMBER))
        bl_buffer_print(out, " = %g", value->number);
    else if (value)
        bl_buffer_add(out, bl_json_is(value, BL_JSON_TRUE) ? " = true" : " = false");
}

void bl_debug_write_controls(const bl_message *controls, bl_buffer *out) {
    const bl_json_value *stop = bl_json_given(controls->source, "stoppedBy");
    double scale = bl_json_number(controls->source, "timeScale", 1);
    if (controls->paused)
        bl_buffer_print(out, "paused at step %.0f%s", controls->step, stop ? " by " : "");
    if (controls->paused && stop)
        write_control(stop, out);
    if (scale != 1)
        bl_buffer_print(out, "%stime × %g", out->size ? "; " : "", scale);
    BL_JSON_EACH (control, bl_json_member(controls->source, "controls")) {
        bl_buffer_add(out, out->size ? "; " : "");
        write_control(control, out);
    }
}

static void change_controls(bl_debug_model *model, bl_debug_instance *instance, const bl_message *message) {
    bl_buffer text = {0};
    bl_debug_write_controls(message, &text);
    keep(model, &instance->controls, text.bytes);
    instance->is_paused = message->paused;
    bl_buffer_free(&text);
}

static void apply_to_instance(bl_debug_model *model, bl_debug_instance *instance, const bl_message *message,
                              bl_arena *arena) {
    if (message->type == BL_MESSAGE_INSTANCE_REMOVED) {
        forget_instance(model, instance);
    } else if (message->type == BL_MESSAGE_WEAPON_ATTACHED || message->type == BL_MESSAGE_WEAPON_DETACHED) {
        change_weapon(model, instance, message);
    } else if (message->type == BL_MESSAGE_CONTROLS) {
        change_controls(model, instance, message);
    } else if (message->type == BL_MESSAGE_FRAME && instance == model->watched) {
        forget_frame(model);
        model->frame = *message;
        model->frame_arena = *arena;
        model->has_frame = true;
        *arena = (bl_arena){0};
    }
}

void bl_debug_apply(bl_debug_model *model, const bl_message *message, bl_arena *arena) {
    bl_debug_game *game = bl_debug_find_game(model, message->game);
    bl_debug_instance *instance = bl_debug_find_instance(model, message);
    bl_message_type type = message->type;
    if (type == BL_MESSAGE_WELCOME || type == BL_MESSAGE_COMMIT || type == BL_MESSAGE_RESET) {
        model->is_connected = true;
        model->seq = message->seq;
        if (type == BL_MESSAGE_WELCOME)
            keep(model, &model->id, message->id);
    } else if (type == BL_MESSAGE_GAME_JOINED) {
        add_game(model, message);
    } else if (type == BL_MESSAGE_GAME_LEFT) {
        remove_game(model, message->game);
    } else if (game && (type == BL_MESSAGE_APPLIED || type == BL_MESSAGE_REJECTED)) {
        *(type == BL_MESSAGE_APPLIED ? &game->applied : &game->rejected) = message->seq;
        keep(model, &game->reason, type == BL_MESSAGE_REJECTED ? message->reason : NULL);
    } else if (game && type == BL_MESSAGE_INSTANCE_ADDED) {
        add_instance(model, game, message);
    } else if (instance) {
        apply_to_instance(model, instance, message, arena);
    }
}

/* Choosing what to watch. */

bool bl_debug_game_fits(const bl_debug_model *model, const bl_debug_game *game) {
    if (model->wants_own_preview)
        return game->is_own_preview;
    if (!model->asked_game || bl_text_equal(model->asked_game, game->id) ||
        bl_text_equal(model->asked_game, game->name))
        return true;
    if (bl_debug_find_game(model, model->favourite_id))
        return bl_text_equal(model->favourite_id, game->id);
    return !game->is_namesake && bl_text_equal(model->favourite_game, game->name);
}

static const bl_debug_instance *favourite_in(const bl_debug_model *model, const bl_debug_game *game) {
    return game && bl_text_equal(game->name, model->favourite_game) && bl_debug_game_fits(model, game)
               ? bl_table_get(&game->instances_by_name, model->favourite_instance)
               : NULL;
}

static const bl_debug_instance *first_that_fits(const bl_debug_model *model, const bl_debug_game *game) {
    if (!bl_debug_game_fits(model, game))
        return NULL;
    if (!model->asked_instance)
        return game->first;
    const bl_debug_instance *found = bl_table_get(&game->instances_by_name, model->asked_instance);
    for (const bl_debug_instance *instance = game->first; instance && !found; instance = instance->next)
        if (bl_text_equal(instance->label, model->asked_instance))
            found = instance;
    return found;
}

const bl_debug_instance *bl_debug_choose(const bl_debug_model *model, bool is_settled) {
    const bl_debug_instance *watched = model->watched;
    if (watched && watched == favourite_in(model, watched->game))
        return watched;
    const bl_debug_instance *found = favourite_in(model, bl_debug_find_game(model, model->favourite_id));
    if (!found && !is_settled && model->favourite_game)
        return watched;
    for (const bl_debug_game *game = model->games; game && !found; game = game->next)
        found = favourite_in(model, game);
    found = found ? found : watched;
    for (const bl_debug_game *game = model->games; game && !found; game = game->next)
        found = first_that_fits(model, game);
    return found;
}

const bl_debug_instance *bl_debug_neighbour(const bl_debug_model *model, bool is_forwards) {
    const bl_debug_instance *first = NULL, *last = NULL, *before = NULL, *after = NULL;
    for (const bl_debug_game *game = model->games; game; game = game->next) {
        for (const bl_debug_instance *instance = game->first; instance; instance = instance->next) {
            first = first ? first : instance;
            before = instance == model->watched ? last : before;
            after = last == model->watched ? instance : after;
            last = instance;
        }
    }
    return is_forwards ? (after ? after : first) : (before ? before : last);
}

void bl_debug_watch(bl_debug_model *model, const bl_debug_instance *instance, bool is_picked) {
    if (instance != model->watched)
        forget_frame(model);
    model->watched = instance;
    model->wants_own_preview &= !is_picked;
    if (is_picked)
        model->asked_game = model->asked_instance = NULL;
    if (is_picked || !model->favourite_game || instance == favourite_in(model, instance->game)) {
        keep(model, &model->favourite_id, instance->game->id);
        keep(model, &model->favourite_game, instance->game->name);
        keep(model, &model->favourite_instance, instance->name);
    }
}

int bl_debug_count(const bl_debug_model *model, int *place) {
    int count = *place = 0;
    for (const bl_debug_game *game = model->games; game; game = game->next) {
        for (const bl_debug_instance *instance = game->first; instance; instance = instance->next) {
            count++;
            *place = instance == model->watched ? count : *place;
        }
    }
    return count;
}

void bl_debug_write_awaited(const bl_debug_model *model, bl_buffer *out) {
    if (model->asked_instance)
        bl_buffer_print(out, "the instance \"%s\" of ", model->asked_instance);
    else
        bl_buffer_add(out, "an instance of ");
    if (model->asked_game)
        bl_buffer_print(out, "the game \"%s\"", model->asked_game);
    else
        bl_buffer_add(out, "any game");
}
