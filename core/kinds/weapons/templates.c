/* New weapons to start from. */
#include "kinds/weapons/weapon.h"
#include "json/writer.h"

#include <string.h>

#define RIGHT_HAND "mixamorig:RightHand"

/* A template takes its postures from the start of this list. */
static const struct {
    const char *id, *name, *joint;
} postures[] = {
    {"default", "Default", RIGHT_HAND},       {"ready", "Ready", RIGHT_HAND},
    {"attack", "Attack", RIGHT_HAND},         {"carry", "Carry", "mixamorig:Spine2"},
    {"right_hand", "Right Hand", RIGHT_HAND}, {"left_hand_preview", "Left Hand Preview", "mixamorig:LeftHand"},
    {"block", "Block", RIGHT_HAND},
};

static const struct {
    const char *id, *description;
    int posture_count;
} templates[] = {
    {"basic", "One posture, in the right hand.", 1},
    {"melee", "Default, ready, attack and carry.", 4},
    {"twoHanded", "Those four, one for each hand, and a block.", 7},
};

/** "Training Sword" gives "weapon_training_sword". */
static void write_id(bl_buffer *out, const char *name) {
    bl_buffer folded = {.allocator = out->allocator}, id = folded;
    bl_text_fold(&folded, name);
    bl_buffer_add(&id, "weapon");
    bool is_between_words = true;
    for (const char *at = bl_buffer_text(&folded); *at; at++) {
        bool is_letter = (*at >= 'a' && *at <= 'z') || bl_is_digit(*at) || (unsigned char)*at >= 0x80;
        if (is_letter && is_between_words)
            bl_buffer_add_byte(&id, '_');
        if (is_letter)
            bl_buffer_add_byte(&id, *at);
        is_between_words = !is_letter;
    }
    const char *text = bl_buffer_text(&id);
    bl_write_text(out, "id", text + (bl_text_starts_with(text, "weapon_weapon_") ? strlen("weapon_") : 0));
    out->failed |= folded.failed || id.failed;
    bl_buffer_free(&folded);
    bl_buffer_free(&id);
}

static void write_posture(bl_buffer *out, int index) {
    static const char transform[] = "{\"offsetX\":0,\"offsetY\":0,\"offsetZ\":0,\"rotationX\":0,\"rotationY\":0,"
                                    "\"rotationZ\":0,\"scaleX\":1,\"scaleY\":1,\"scaleZ\":1}";
    bl_write_object(out, NULL);
    bl_write_text(out, "id", postures[index].id);
    bl_write_text(out, "name", postures[index].name);
    bl_write_text(out, "attachmentPoint", postures[index].joint);
    bl_write_raw(out, "transform", transform, strlen(transform));
    bl_write_object_end(out);
}

void bl_weapon_write_templates(bl_buffer *out, const char *name, const char *model) {
    for (int i = 0; i < BL_COUNT(templates); i++) {
        bl_write_object(out, NULL);
        bl_write_text(out, "id", templates[i].id);
        bl_write_text(out, "description", templates[i].description);
        bl_write_object(out, "document");
        bl_write_text(out, "type", BL_WEAPON_TYPE);
        bl_write_text(out, "schemaVersion", "1.0");
        write_id(out, bl_text_is_blank(name) ? "new" : name);
        bl_write_text(out, "modelAssetId", model ? model : "");
        bl_write_text(out, "defaultPostureId", postures[0].id);
        bl_write_array(out, "postures");
        for (int index = 0; index < templates[i].posture_count; index++)
            write_posture(out, index);
        bl_write_array_end(out);
        bl_write_object_end(out);
        bl_write_object_end(out);
    }
}
