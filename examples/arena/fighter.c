#include "fighter.h"

#include <backlot/pose.h>

#include <stdio.h>
#include <string.h>

/** A whole number from 0 up to but not including `sides`. */
static int roll(fighter *self, int sides) {
    self->dice = self->dice * 6364136223846793005U + 1442695040888963407U;
    return (int)((self->dice >> 33) % (uint64_t)sides);
}

static uint64_t mix(uint64_t hash, uint64_t value) {
    hash = (hash ^ value) * 0x9e3779b97f4a7c15U;
    return hash ^ (hash >> 29);
}

static uint64_t mix_text(uint64_t hash, const char *text) {
    for (; *text; text++)
        hash = mix(hash, (unsigned char)*text);
    return mix(hash, 0);
}

static uint64_t mix_number(uint64_t hash, double number) {
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return mix(hash, bits);
}

static void note_weapon(void *context, const bl_weapon_event *event) {
    fighter *self = context;
    self->hash = mix_text(mix_text(mix(self->hash, event->change), event->weapon), event->posture);
}

bool fighter_start(fighter *self, bl_link *link, const char *graph, int number, uint64_t seed) {
    char id[32];
    snprintf(id, sizeof id, "fighter-%d", number);
    *self = (fighter){.link = link, .dice = mix(mix(1, seed), (uint64_t)number)};
    self->character = bl_character_create(
        link, &(bl_character_options){
                  .id = id, .graph = graph, .seed = self->dice, .on_weapon = note_weapon, .context = self});
    self->sparring.seed = self->dice;
    sparring_use(&self->sparring, bl_link_library(link));
    return self->character != NULL;
}

/** A real game knows its inputs. The arena runs any graph, so it goes by their types, and by a few usual names. */
static double choose_value(fighter *self, const bl_input *input) {
    static const double speeds[] = {0, 0, 1.4, 1.4, 2.5, 4};
    size_t size = strlen(input->name);
    if (input->type == BL_INPUT_BOOL || input->type == BL_INPUT_TRIGGER)
        return roll(self, 4) == 0;
    if (input->type == BL_INPUT_INT)
        return roll(self, 4);
    if (strcmp(input->name, "speed") == 0) {
        double speed = speeds[roll(self, sizeof speeds / sizeof *speeds)];
        self->is_standing = speed == 0;
        return speed;
    }
    if (strchr("XYZ", input->name[size - 1]))
        return roll(self, 3) - 1;
    return roll(self, 11) / 10.0;
}

/** A game would cast each bl_animator_foot_ray() after each update. Here the dice tilt the floor. */
static void choose_ground(fighter *self) {
    bl_animator *animator = bl_character_animator(self->character);
    const float point[] = {0, 0, 0}, normal[] = {(float)(roll(self, 3) - 1) / 8, 1, 0};
    for (int foot = 0; foot < bl_graph_foot_count(bl_animator_graph(animator)); foot++)
        bl_animator_ground(animator, foot, point, normal);
}

static void make_move(fighter *self) {
    bl_animator *animator = bl_character_animator(self->character);
    int count;
    const bl_input *inputs = bl_graph_inputs(bl_animator_graph(animator), &count);
    for (int i = 0; i < count; i++)
        bl_animator_set_at(animator, i, choose_value(self, &inputs[i]));
    choose_ground(self);
    self->steps_to_next_move = STEPS_A_SECOND / 2 + roll(self, 2 * STEPS_A_SECOND);
}

static const bl_weapon *choose_weapon(fighter *self) {
    const bl_weapon *chosen = NULL;
    const bl_document *document;
    for (int i = 0, seen = 0; (document = bl_library_at(bl_link_library(self->link), i)) != NULL; i++)
        if (bl_document_weapon(document) && roll(self, ++seen) == 0)
            chosen = bl_document_weapon(document);
    return chosen;
}

/** A graph may have an animation set for each weapon. With none, it plays its first. */
static void take_up(fighter *self, const bl_weapon *weapon) {
    bl_animator *animator = bl_character_animator(self->character);
    int set = bl_graph_find_set(bl_animator_graph(animator), weapon->id);
    bl_equipment_equip(bl_character_equipment(self->character), BL_SLOT_RIGHT_HAND, weapon->id, NULL);
    bl_animator_use_set(animator, set < 0 ? 0 : set);
}

static void change_weapon(fighter *self) {
    bl_equipment *equipment = bl_character_equipment(self->character);
    const bl_weapon *held = equipment->slots[BL_SLOT_RIGHT_HAND].weapon, *chosen = choose_weapon(self);
    if (chosen && chosen != held)
        take_up(self, chosen);
    else if (held)
        bl_equipment_set_posture(equipment, BL_SLOT_RIGHT_HAND, held->postures[roll(self, held->posture_count)].id);
    self->steps_to_next_weapon = STEPS_A_SECOND + roll(self, 3 * STEPS_A_SECOND);
}

/** While it stands still, a fighter with a chain called "reach" puts that hand out. */
static void reach_out(fighter *self) {
    static const float ahead[] = {0.25F, 1.2F, 0.4F};
    bl_animator *animator = bl_character_animator(self->character);
    float change = self->is_standing ? 0.05F : -0.05F;
    self->reach = self->reach + change > 1 ? 1 : self->reach + change > 0 ? self->reach + change : 0;
    bl_animator_reach(animator, bl_graph_find_chain(bl_animator_graph(animator), "reach"), ahead, self->reach);
}

/** A game would ask its physics what the colliders touch. */
static void strike(fighter *self) {
    const bl_equipment *equipment = bl_character_equipment(self->character);
    const bl_weapon *weapon = equipment->slots[BL_SLOT_RIGHT_HAND].weapon;
    bl_matrix place;
    if (!bl_equipment_place(equipment, BL_SLOT_RIGHT_HAND, NULL, &place))
        return;
    for (int i = 0; i < weapon->collider_count; i++) {
        bl_placed_collider collider = bl_collider_place(&weapon->colliders[i], &place);
        for (int axis = 12; axis < 15; axis++)
            self->hash = mix_number(self->hash, collider.matrix.m[axis]);
    }
}

void fighter_step(fighter *self) {
    if (self->steps_to_next_move-- == 0)
        make_move(self);
    if (self->steps_to_next_weapon-- == 0)
        change_weapon(self);
    reach_out(self);
    bl_character_update(self->character, 1.0 / STEPS_A_SECOND);
    int count;
    const bl_event *events = bl_animator_events(bl_character_animator(self->character), &count);
    for (int i = 0; i < count; i++) {
        self->hash = mix_number(mix_text(self->hash, events[i].name), events[i].weight);
        if (strcmp(events[i].name, "hit") == 0)
            strike(self);
    }
    sparring_step(&self->sparring);
}

uint64_t fighter_hash(fighter *self, uint64_t hash) {
    bl_animator *animator = bl_character_animator(self->character);
    const bl_matrix *pose = bl_animator_model_pose(animator);
    for (int joint = 0; pose && joint < bl_graph_joint_count(bl_animator_graph(animator)); joint++)
        for (int i = 12; i < 15; i++)
            hash = mix_number(hash, pose[joint].m[i]);
    const bl_frame *frame = bl_animator_frame(animator);
    for (int i = 0; frame && i < frame->active_count; i++)
        hash = mix_number(mix_number(mix_text(hash, frame->active[i].path), frame->active[i].weight),
                          frame->active[i].phase);
    hash = mix_number(mix(hash, (uint64_t)self->sparring.victories), self->sparring.dummy.health);
    return mix(hash, self->hash);
}
