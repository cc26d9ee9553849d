/** Arsenals (weapons.json): a 2D game's weapons, with their damage, ammo and timing. */
#ifndef BACKLOT_ARSENAL_H
#define BACKLOT_ARSENAL_H

#include <backlot/document.h>

BL_BEGIN_API

typedef struct bl_sound_cue {
    const bl_json_value *source;
    const char *cue;  /**< When it plays, such as "start". */
    const char *file; /**< As it is written. */
    const char *path; /**< Of that file in the project, or NULL. */
    bool loops;       /**< It repeats until its entity ends. */
} bl_sound_cue;

typedef struct bl_sounds {
    const bl_json_value *source;
    const bl_sound_cue *cues;
    int count;
} bl_sounds;

typedef struct bl_atlas_page {
    const char *image; /**< As it is written. */
    const char *path;  /**< Of that file in the project, or NULL. */
    int width, height; /**< 0 when the atlas doesn't say. */
} bl_atlas_page;

/** A picture on a page, in pixels from the page's top left. */
typedef struct bl_atlas_region {
    const char *name;
    int index; /**< Among those of its name; -1 for none. */
    int page;
    int x, y;
    int width, height;                   /**< Upright. On the page they are exchanged when `degrees` is 90 or 270. */
    int degrees;                         /**< How far anticlockwise it was turned to fit. */
    int original_width, original_height; /**< Before its empty edges were cut. */
    int offset_x, offset_y;              /**< From the bottom left of the original. */
} bl_atlas_region;

/** The regions of one name, in the order of their indices. */
typedef struct bl_atlas_animation {
    const char *name;
    const bl_atlas_region *frames;
    int frame_count;
} bl_atlas_animation;

/** A libGDX texture atlas. It has at least one of each. */
typedef struct bl_atlas {
    const char *path;
    const bl_atlas_page *pages;
    int page_count;
    const bl_atlas_region *regions; /**< The frames of each animation in turn. */
    int region_count;
    const bl_atlas_animation *animations;
    int animation_count;
} bl_atlas;

typedef enum bl_controller_type {
    BL_SWING,
    BL_CHARGED_SWING,
    BL_BURST,
    BL_STRAIGHT,
    BL_BOOMERANG,
    BL_LOB,
    BL_SWARM,
    BL_HOMING,
    BL_DROP,
    BL_CONTROLLER_COUNT
} bl_controller_type;

/** How an attack behaves: its controller's numbers, or the side file's. Times are in seconds and angles in degrees. */
typedef struct bl_attack_rules {
    const char *controller;  /**< The name of `type`, or of a controller that the game registers. */
    double distance;         /**< From the player, at the start. */
    double angle;            /**< Off the aim, at the start. */
    double spread;           /**< The width of the fan. */
    double delay;            /**< Before the first entity. */
    double stagger;          /**< From the first entity to the last. */
    double sweep;            /**< When above 0, an entity holds still until this much time is left. */
    double rest;             /**< And it holds still again for this much time at its end. */
    double start_speed;      /**< In the unit of the weapon's speed. */
    double acceleration;     /**< Added to the speed each tick. */
    double slowest, fastest; /**< Each entity's speed is multiplied by a random number between these. */
    double radius;           /**< Of the circle that hits. */
    double explosion_damage;
    double explosion_radius;  /**< 0 for no explosion. */
    double explosion_seconds; /**< For drawing: how long the blast takes to grow. */
    const char *animation;    /**< The name of its regions in the atlas. */
    double frame_seconds;
    const bl_json_value *parameters; /**< For the game's own controller, or NULL. */
    bl_controller_type type;         /**< What runs where the game has no hook of its own. */
    bool follows_player;
    bool loops;
    bool quickens; /**< The entities start as the game's missiles do, closer and closer, and not evenly. */
} bl_attack_rules;

/** One weapon, with defaults filled in. Text that the file leaves out is NULL. */
typedef struct bl_arsenal_weapon {
    const bl_json_value *source;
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
    bl_attack_rules rules;
    const bl_atlas *atlas;  /**< NULL when the project lacks it. */
    const char *image_path; /**< Of `image` in the project, or NULL. */
    /** Facing right, then left. All are NULL with no atlas; the two are the same when the atlas has no left side. */
    const bl_atlas_animation *attacking[2], *charging[2];
} bl_arsenal_weapon;

typedef struct bl_arsenal_slot {
    const char *name;
    int ammo; /**< When full. */
    double reload_seconds;
} bl_arsenal_slot;

/** A node of the upgrade tree. */
typedef struct bl_upgrade {
    const bl_arsenal_weapon *weapon;
    const struct bl_upgrade *after; /**< NULL for a root, which the player has from the start. */
    double cost;
    int depth; /**< 0 for a root. */
} bl_upgrade;

typedef struct bl_arsenal {
    const bl_arsenal_weapon *weapons; /**< In the file's order. */
    int weapon_count;
    const bl_arsenal_slot *slots; /**< "melee", "ranged", then any others. */
    int slot_count;
    const bl_upgrade *upgrades;
    int upgrade_count;
} bl_arsenal;

/** NULL unless `document` is a valid arsenal. The result lasts as long as the document. */
BL_API const bl_arsenal *bl_document_arsenal(const bl_document *document);

/** The weapon with this key, or NULL. */
BL_API const bl_arsenal_weapon *bl_arsenal_find(const bl_arsenal *arsenal, const char *key);

/** The index of the slot with this name, or -1. */
BL_API int bl_arsenal_find_slot(const bl_arsenal *arsenal, const char *name);

/** The weapon's place in the upgrade tree, or NULL. */
BL_API const bl_upgrade *bl_arsenal_upgrade(const bl_arsenal *arsenal, const char *key);

/** True when the weapon is in the tree and not among the keys in `owned`, and the one before it is a root or is owned.
 */
BL_API bool bl_arsenal_can_unlock(const bl_arsenal *arsenal, const char *key, const char *const *owned,
                                  int owned_count);

/** The animation with this name, or NULL. */
BL_API const bl_atlas_animation *bl_atlas_find(const bl_atlas *atlas, const char *name);

BL_END_API

#endif
