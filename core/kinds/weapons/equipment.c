#include "kinds/weapons/equipment.h"

#include "data/documents/kind.h"
#include "kinds/weapons/kind.h"

#include <stdio.h>

const char *bl_weapon_slot_name(bl_weapon_slot slot) {
    static const char *const names[BL_SLOT_COUNT] = {"rightHand", "leftHand", "bothHands",     "back",
                                                     "belt",      "shoulder", "weaponPrimary", "weaponSecondary"};
    return (unsigned)slot < BL_SLOT_COUNT ? names[slot] : NULL;
}

static void announce(const bl_equipment *equipment, bl_weapon_change change, bl_weapon_slot slot, bl_held_weapon held) {
    if (equipment->on_event && held.weapon)
        equipment->on_event(equipment->context, &(bl_weapon_event){change, slot, held.weapon->id, held.posture->id,
                                                                   held.posture->attachment_point, NULL});
}

BL_PRINTF(4, 5)
static bool fail(const bl_equipment *equipment, bl_weapon_event event, bl_refusal *why, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(why->text, sizeof why->text, format, arguments);
    va_end(arguments);
    bl_utf8_drop_invalid(why->text);
    event.reason = why->text;
    if (equipment->on_event)
        equipment->on_event(equipment->context, &event);
    return false;
}

static bl_weapon_event failure(bl_weapon_slot slot, const char *weapon, const char *posture) {
    return (bl_weapon_event){BL_WEAPON_FAILED, slot, weapon ? weapon : "", posture ? posture : "", ""};
}

static void replace(bl_equipment *equipment, bl_weapon_slot slot, bl_held_weapon held) {
    bl_held_weapon old = equipment->slots[slot];
    equipment->slots[slot] = equipment->dropped[slot] = (bl_held_weapon){0};
    announce(equipment, BL_WEAPON_DETACHED, slot, old);
    equipment->slots[slot] = held;
    announce(equipment, BL_WEAPON_ATTACHED, slot, held);
}

static bool has_joint(const bl_equipment *equipment, const char *joint) {
    if (bl_text_is_blank(joint))
        return true;
    if (equipment->checks.has_joint)
        return equipment->checks.has_joint(equipment->checks.context, joint);
    const bl_graph *graph = equipment->animator ? bl_animator_graph(equipment->animator) : NULL;
    return !graph || !bl_graph_joint_count(graph) || bl_graph_find_joint(graph, joint) >= 0;
}

static bool has_model(const bl_equipment *equipment, const bl_weapon *weapon) {
    if (bl_text_is_blank(weapon->model))
        return true;
    return equipment->checks.has_model ? equipment->checks.has_model(equipment->checks.context, weapon)
                                       : weapon->model_path != NULL;
}

static bool hold(bl_equipment *equipment, bl_weapon_slot slot, const bl_document *document, const bl_posture *posture,
                 bl_refusal *why) {
    const bl_weapon *weapon = bl_document_weapon(document);
    bl_weapon_event event = {BL_WEAPON_FAILED, slot, weapon->id, posture->id, posture->attachment_point};
    if (!has_model(equipment, weapon))
        return fail(equipment, event, why, "The model \"%.80s\" of the weapon \"%.80s\" was not found.", weapon->model,
                    weapon->id);
    if (!has_joint(equipment, posture->attachment_point))
        return fail(equipment, event, why, "The character has no joint \"%.80s\", which the posture \"%.80s\" needs.",
                    posture->attachment_point, posture->id);
    if (equipment->slots[slot].posture != posture)
        replace(equipment, slot, (bl_held_weapon){weapon, posture, document});
    return true;
}

bool bl_equipment_change(bl_equipment *equipment, bl_weapon_slot slot, const char *weapon, const char *posture,
                         bl_refusal *why) {
    const bl_document *document =
        weapon ? bl_library_find(equipment->library, &bl_weapons_kind, weapon) : equipment->slots[slot].document;
    const bl_weapon *found = bl_document_weapon(document);
    if (found && bl_weapon_posture(found, posture))
        return hold(equipment, slot, document, bl_weapon_posture(found, posture), why);
    if (found)
        return fail(equipment, failure(slot, found->id, posture), why, "The weapon \"%.80s\" has no posture \"%.80s\".",
                    found->id, posture);
    bl_weapon_event event = failure(slot, weapon, posture);
    return weapon ? fail(equipment, event, why, "No weapon has the id or the file name \"%.80s\".", weapon)
                  : fail(equipment, event, why, "The slot \"%s\" holds no weapon.", bl_weapon_slot_name(slot));
}

bool bl_equipment_equip(bl_equipment *equipment, bl_weapon_slot slot, const char *weapon, const char *posture) {
    bl_refusal why;
    return bl_weapon_slot_name(slot) && weapon && bl_equipment_change(equipment, slot, weapon, posture, &why);
}

bool bl_equipment_set_posture(bl_equipment *equipment, bl_weapon_slot slot, const char *posture) {
    bl_refusal why;
    return bl_weapon_slot_name(slot) && bl_equipment_change(equipment, slot, NULL, posture, &why);
}

void bl_equipment_unequip(bl_equipment *equipment, bl_weapon_slot slot) {
    if (bl_weapon_slot_name(slot))
        replace(equipment, slot, (bl_held_weapon){0});
}

/** Finds a held weapon in a new library: by its path, in case its id changed, else by its id, in case it moved. */
static const bl_document *successor(const bl_library *library, bl_held_weapon old) {
    const bl_document *document = bl_library_document(library, bl_document_path(old.document));
    if (bl_document_weapon(document))
        return document;
    document = bl_library_find(library, &bl_weapons_kind, old.weapon->id);
    return document && bl_text_equal(bl_document_name(document), old.weapon->id) ? document : NULL;
}

static void reload_slot(bl_equipment *equipment, bl_weapon_slot slot, bl_held_weapon old) {
    const bl_document *document = successor(equipment->library, old);
    const bl_weapon *weapon = bl_document_weapon(document);
    const bl_posture *posture = weapon ? bl_weapon_posture(weapon, old.posture->id) : NULL;
    posture = posture || !weapon ? posture : weapon->default_posture;
    bool is_known_fault = !equipment->slots[slot].weapon && posture && posture == old.posture &&
                          !(has_model(equipment, weapon) && has_joint(equipment, posture->attachment_point));
    if (is_known_fault || (posture && hold(equipment, slot, document, posture, &(bl_refusal){0})))
        return;
    bl_equipment_unequip(equipment, slot);
    equipment->dropped[slot] = (bl_held_weapon){weapon, posture, document};
}

void bl_equipment_reload(bl_equipment *equipment, const bl_library *library) {
    equipment->library = library;
    for (bl_weapon_slot slot = 0; slot < BL_SLOT_COUNT; slot++) {
        bl_held_weapon old = equipment->slots[slot].weapon ? equipment->slots[slot] : equipment->dropped[slot];
        if (old.weapon)
            reload_slot(equipment, slot, old);
    }
}

static const char *posture_for(const bl_weapon *weapon, const char *event) {
    int index = weapon ? bl_names_find(BL_NAMES(weapon->switches, weapon->switch_count, event), event) : -1;
    return index < 0 ? NULL : weapon->switches[index].posture;
}

void bl_equipment_follow_events(bl_equipment *equipment) {
    int count = 0;
    const bl_event *events = equipment->animator ? bl_animator_events(equipment->animator, &count) : NULL;
    for (int i = 0; i < count; i++) {
        for (bl_weapon_slot slot = 0; slot < BL_SLOT_COUNT; slot++) {
            const char *posture = posture_for(equipment->slots[slot].weapon, events[i].name);
            if (posture)
                bl_equipment_set_posture(equipment, slot, posture);
        }
    }
}
