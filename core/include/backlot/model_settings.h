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

/** One entry of the file. A setting that it leaves out has its default, or 0 when that depends on the model. */
typedef struct bl_model {
    const struct cJSON *source;
    int id;
    uint32_t given; /**< Has the bit 1 << bl_model_setting for each setting that the file gives. */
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
} bl_model;

typedef struct bl_model_settings {
    const bl_model *models; /**< In the file's order, without those that have a mistake. */
    int model_count;
    int left_out_count;
} bl_model_settings;

/** NULL unless `document` is valid model settings. The result lasts as long as the document. */
const bl_model_settings *bl_document_model_settings(const bl_document *document);

/** The model with this id, or NULL, in constant time. */
const bl_model *bl_model_settings_find(const bl_model_settings *settings, int id);

BL_END_API

#endif
