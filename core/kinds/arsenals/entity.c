/* The life of one entity: its hooks, what it touches, its explosion and its sounds. */
#include "base/text.h"
#include "kinds/arsenals/combat.h"

#include <math.h>

void bl_combat_announce(const bl_combat *combat, bl_combat_event event) {
    if (combat->options.on_event)
        combat->options.on_event(combat->options.context, &event);
}

static void cue(bl_combat *combat, const bl_attack_entity *entity, const char *name) {
    const bl_sounds *sounds = &entity->weapon->sounds;
    int index = bl_names_find(BL_NAMES(sounds->cues, sounds->count, cue), name);
    combat->work += (uint64_t)sounds->count;
    if (index >= 0 && !bl_text_is_blank(sounds->cues[index].file))
        bl_combat_announce(combat, (bl_combat_event){BL_SOUND_CUED, entity, .sound = &sounds->cues[index]});
}

static void run_hooks(const bl_combat *combat, bl_attack_entity *entity) {
    const bl_attack_rules *rules = &entity->weapon->rules;
    const bl_controller *given = combat->options.controllers, *usual = &bl_controllers[rules->type];
    int index = bl_names_find(BL_NAMES(given, combat->options.controller_count, name), rules->controller);
    const bl_controller *own = index < 0 ? usual : &given[index];
    const bl_controller_hook hooks[][2] = {
        {own->start_rotation, usual->start_rotation},   {own->start_position, usual->start_position},
        {own->start_animation, usual->start_animation}, {own->update_rotation, usual->update_rotation},
        {own->update_position, usual->update_position}, {own->update_animation, usual->update_animation},
    };
    for (int i = entity->age ? 3 : 0, end = i + 3; i < end; i++) {
        bl_controller_hook hook = hooks[i][0] ? hooks[i][0] : hooks[i][1];
        if (hook)
            hook(own->context, entity, &combat->player);
    }
}

/** How far along the way a point first comes within `reach` of `centre`, from 0 to 1; or above 1 for never. */
static double first_contact(bl_point from, bl_point to, bl_point centre, double reach) {
    double x = from.x - centre.x, y = from.y - centre.y, dx = to.x - from.x, dy = to.y - from.y;
    double outside = x * x + y * y - reach * reach, closing = -(x * dx + y * dy);
    double discriminant = closing * closing - (dx * dx + dy * dy) * outside;
    if (outside <= 0)
        return 0;
    return closing > 0 && discriminant >= 0 ? outside / (closing + sqrt(discriminant)) : 2;
}

static bool has_touched(bl_combat *combat, const bl_live_entity *live, int64_t id) {
    combat->work += (uint64_t)live->touched_count;
    for (int i = 0; i < live->touched_count; i++)
        if (live->touched[i] == id)
            return true;
    return false;
}

static bool note_touched(bl_combat *combat, bl_live_entity *live, int64_t id) {
    int count = live->touched_count;
    if ((count & (count - 1)) == 0) {
        int64_t *more = bl_reallocate(&combat->options.allocator, live->touched, (size_t)(count + 1) * 2 * sizeof id);
        combat->failed |= !more;
        if (!more)
            return false;
        live->touched = more;
    }
    live->touched[live->touched_count++] = id;
    return true;
}

static void wound(const bl_combat *combat, bl_combat_change change, const bl_attack_entity *entity, bl_target *target,
                  double damage) {
    if (damage <= 0)
        return;
    target->health = fmax(0, target->health - damage);
    bl_combat_announce(combat, (bl_combat_event){change, entity, target, damage});
}

/** The whole way since the last tick counts, so that a fast bullet can't pass through a thin target. */
static void touch_targets(bl_combat *combat, bl_live_entity *live, bl_point from) {
    bl_attack_entity *entity = &live->entity;
    for (;;) {
        bl_target *first = NULL;
        double soonest = 2;
        combat->work += (uint64_t)combat->target_count;
        for (int i = 0; i < combat->target_count; i++) {
            bl_target *target = &combat->targets[i];
            double when = first_contact(from, entity->at, target->at, target->radius + entity->weapon->rules.radius);
            if (target->health > 0 && when <= 1 && when < soonest && !has_touched(combat, live, target->id)) {
                first = target;
                soonest = when;
            }
        }
        if (!first || !note_touched(combat, live, first->id))
            return;
        live->has_ended = --entity->health <= 0;
        if (live->has_ended)
            entity->at =
                (bl_point){from.x + (entity->at.x - from.x) * soonest, from.y + (entity->at.y - from.y) * soonest};
        wound(combat, BL_ENTITY_HIT, entity, first, entity->weapon->damage);
        cue(combat, entity, "hit");
        if (live->has_ended)
            return;
    }
}

static void explode(bl_combat *combat, const bl_attack_entity *entity) {
    const bl_attack_rules *rules = &entity->weapon->rules;
    bl_combat_announce(combat, (bl_combat_event){BL_ENTITY_EXPLODED, entity, .damage = rules->explosion_damage});
    cue(combat, entity, "explode");
    combat->work += (uint64_t)combat->target_count;
    for (int i = 0; i < combat->target_count; i++) {
        bl_target *target = &combat->targets[i];
        if (target->health > 0 && bl_distance(entity->at, target->at) <= rules->explosion_radius + target->radius)
            wound(combat, BL_BLAST_HIT, entity, target, rules->explosion_damage);
    }
}

void bl_entity_run(bl_combat *combat, bl_live_entity *live) {
    bl_attack_entity *entity = &live->entity;
    bl_point from = entity->at;
    run_hooks(combat, entity);
    if (entity->age == 0) {
        from = entity->at;
        bl_combat_announce(combat, (bl_combat_event){BL_ENTITY_APPEARED, entity});
    }
    /* The game's charged swing sounds once it sweeps, and has no loop. */
    if (!live->has_started && !bl_entity_is_charging(entity)) {
        live->has_started = true;
        cue(combat, entity, "start");
        if (entity->weapon->rules.type != BL_CHARGED_SWING)
            cue(combat, entity, "mid");
    }
    if (!bl_entity_is_charging(entity))
        touch_targets(combat, live, from);
    live->has_ended |= entity->age >= entity->lifetime || (entity->health <= 0 && entity->weapon->health > 0);
    if (!live->has_ended)
        return;
    if (entity->weapon->rules.explosion_radius > 0)
        explode(combat, entity);
    cue(combat, entity, "end");
    bl_combat_announce(combat, (bl_combat_event){BL_ENTITY_ENDED, entity});
}
