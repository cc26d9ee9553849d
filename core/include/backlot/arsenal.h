/** Arsenals (weapons.json): a 2D game's weapons, with their damage, ammo and timing. */
#ifndef BACKLOT_ARSENAL_H
#define BACKLOT_ARSENAL_H

#include <backlot/document.h>

BL_BEGIN_API

typedef struct bl_sound_cue {
    const struct cJSON *source;
    const char *cue; /**< When it plays, such as "start". */
    const char *file;
} bl_sound_cue;

typedef struct bl_sounds {
    const struct cJSON *source;
    const bl_sound_cue *cues;
    int count;
} bl_sounds;

/** One weapon, with defaults filled in. Text that the file leaves out is NULL. */
typedef struct bl_arsenal_weapon {
    const struct cJSON *source;
    const char *key;
    const char *name;
    const char *description;
    const char *type;
    const char *slot;
    double damage;
    double health;
    double speed;          /**< In hundredths of a world unit a tick, at 60 ticks a second. */
    double rotation_speed; /**< In degrees a tick. */
    double duration;       /**< In hundredths of a second. */
    double cooldown;       /**< In ticks. */
    int ammo_use;
    int projectiles;
    const char *texture_atlas;
    const char *image;
    double image_scale;
    double static_image_scale;
    int animation_type;
    double initial_rotation_offset;
    double image_rotation_offset;
    bl_sounds sounds;
} bl_arsenal_weapon;

typedef struct bl_arsenal {
    const bl_arsenal_weapon *weapons; /**< In the file's order. */
    int weapon_count;
} bl_arsenal;

/** NULL unless `document` is a valid arsenal. The result lasts as long as the document. */
const bl_arsenal *bl_document_arsenal(const bl_document *document);

/** The weapon with this key, or NULL. */
const bl_arsenal_weapon *bl_arsenal_find(const bl_arsenal *arsenal, const char *key);

BL_END_API

#endif
