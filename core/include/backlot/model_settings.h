/** Model settings (models.json): the physical shape, mass and surface of each model. */
#ifndef BACKLOT_MODEL_SETTINGS_H
#define BACKLOT_MODEL_SETTINGS_H

#include <backlot/document.h>

BL_BEGIN_API

typedef enum bl_model_shape { BL_SHAPE_MODEL, BL_SHAPE_SPHERE, BL_SHAPE_BOX, BL_SHAPE_CYLINDER } bl_model_shape;
typedef enum bl_axis { BL_AXIS_X, BL_AXIS_Y, BL_AXIS_Z } bl_axis;

typedef enum bl_model_setting {
    BL_MODEL_NAME,
    BL_MODEL_SHAPE,
    BL_MODEL_RADIUS,
    BL_MODEL_HEIGHT,
    BL_MODEL_AXIS,
    BL_MODEL_SIZE,
    BL_MODEL_OFFSET,
    BL_MODEL_MASS,
    BL_MODEL_FRICTION,
    BL_MODEL_BOUNCE,
    BL_MODEL_LINEAR_DAMPING,
    BL_MODEL_ANGULAR_DAMPING,
    BL_MODEL_ROLLING_FRICTION,
    BL_MODEL_BUOYANCY,
    BL_MODEL_DRAG,
    BL_MODEL_SYNC_ERROR
} bl_model_setting;

/** Where a setting's value comes from, from the weakest to the strongest. */
typedef enum bl_value_source { BL_FROM_DEFAULT, BL_FROM_ESTIMATE, BL_FROM_FILE, BL_FROM_SCRIPT } bl_value_source;

/** What a model is mostly made of. */
typedef struct bl_model_material {
    const char *name;
    double density; /**< Kilograms in a cubic metre of the shape, with the air inside it. */
    double friction;
    double bounce;
} bl_model_material;

/** A model's entry in the catalogue. */
typedef struct bl_model_geometry {
    const bl_json_value *source; /**< In the side file; NULL for a model file that was found by its stem. */
    const char *file;            /**< The path of its model file; NULL when it is made of parts. */
    double min[3];
    double max[3];
} bl_model_geometry;

typedef enum bl_model_status {
    BL_MODEL_LISTED,
    BL_MODEL_UNLISTED, /**< Only the catalogue has it. */
    BL_MODEL_LEFT_OUT  /**< Its entry has a mistake, so only the catalogue counts. */
} bl_model_status;

/** A model as a game makes it. A size or a mass that is neither given nor estimated is 0. */
typedef struct bl_model {
    const bl_json_value *source; /**< NULL unless it is listed. */
    int id;
    bl_model_status status;
    /** These have the bit 1 << bl_model_setting for each setting from that source. See bl_model_source(). */
    uint32_t given, estimated, scripted;
    const char *name;
    bl_model_shape shape;
    bl_axis axis;
    double radius;
    double height;
    double size[3];
    double offset[3];
    double mass;
    double friction;
    double bounce;
    double linear_damping;
    double angular_damping;
    double rolling_friction;
    double buoyancy;
    double drag;
    double sync_error;
    double volume;                     /**< What an estimate of its mass weighs, in cubic metres. */
    const bl_model_material *material; /**< Never NULL. */
    const bl_model_geometry *geometry; /**< NULL when the catalogue doesn't have it. */
} bl_model;

typedef struct bl_model_settings {
    const bl_model *models; /**< Those of the file in its order, then those that only the catalogue has. */
    int model_count;
    const char *const *left_out; /**< The key of each entry that has a mistake. */
    int left_out_count;
    const bl_model *defaults; /**< What a plain sphere or box starts with, whatever its model. */
} bl_model_settings;

/** The friction of the game's map. */
#define BL_MAP_FRICTION 0.2

/** NULL unless `document` is valid model settings. The result lasts as long as the document. */
BL_API const bl_model_settings *bl_document_model_settings(const bl_document *document);

/** The model with this id, in constant time; or NULL when neither the file nor the catalogue describes it. */
BL_API const bl_model *bl_model_settings_find(const bl_model_settings *settings, int id);

/** What an object of this model starts with when a script asks for `mass`. 0 keeps the model's own. */
BL_API bl_model bl_model_with_mass(const bl_model *model, double mass);

BL_API bl_value_source bl_model_source(const bl_model *model, bl_model_setting setting);

/** The friction of a contact between two bodies, such as a model and BL_MAP_FRICTION. */
BL_API double bl_combined_friction(double one, double other);

BL_END_API

#endif
